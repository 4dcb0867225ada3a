"""The edits of proofboard.yml that the site cannot show until a crawl has recorded them."""

from collections.abc import Iterator

from proofboard.config import Config
from proofboard.evidence.records.crawl import CrawlRecord, Market

_MOST_NAMED = 8


def waiting_edits(config: Config, record: CrawlRecord) -> str | None:
    """One line that names them, or None if there are none."""
    recorded = {market.id: market for market in record.markets}
    gone = set(config.publication.withdrawn)
    edits = [f"the withdrawal of {id}" for id in sorted(gone.intersection(record.visits))]
    for market in config.markets:
        before = recorded.pop(market.id, None)
        edits += _of_market(market, before, gone) if before else [f"the market {market.id}"]
    edits += [f"the removal of the market {id}" for id in recorded]
    edits = list(dict.fromkeys(edits))
    if not edits:
        return None
    more = f" and {len(edits) - _MOST_NAMED:,} more" if len(edits) > _MOST_NAMED else ""
    return f"These edits wait for `proofboard run`, which records them: {', '.join(edits[:_MOST_NAMED])}{more}."


def _of_market(now: Market, before: Market, withdrawn: set[str]) -> Iterator[str]:
    if (now.name, now.rubrics, now.own) != (before.name, before.rubrics, before.own):
        yield f"the settings of {now.id}"
    for id in now.brands:
        about, earlier = now.about(id), before.about(id)
        if id not in before.brands:
            yield f"the brand {id}"
            continue
        if about.notes != earlier.notes:
            is_reply = any(note.by == "brand" and note not in earlier.notes for note in about.notes)
            yield f"the reply of {id}" if is_reply else f"the notes on {id}"
        if about.status != earlier.status:
            yield f"the status of {id}"
    yield from (f"the removal of {id}" for id in before.brands if id not in now.brands and id not in withdrawn)
