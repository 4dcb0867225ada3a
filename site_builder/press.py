"""Rendering templates, with what every one of them may know about the board."""

import shlex
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from proofboard.checks.catalog import spell
from proofboard.reports.causes import MEANINGS, Position
from proofboard.reports.leaderboard import leaderboards
from proofboard.reports.scorecard import why_unranked
from proofboard.reports.snapshot import Snapshot
from proofboard.site_builder import addresses, spelling
from proofboard.site_builder.charts import Axis
from proofboard.site_builder.edition import Asset, Edition
from proofboard.site_builder.ledger import Ledger
from proofboard.site_builder.tally import Tally

# Links start with this mark until a page's depth is known. Escaped text cannot hold it.
_ROOT = "<root>"


class Press:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.latest = latest = edition.latest
        self.ledger = Ledger(edition.crawls)
        self.axis = Axis(edition.crawls)
        self.tallies = {
            (market.id, rubric): Tally(leaderboards(latest, market.id, rubric)[0])
            for market in latest.record.markets
            for rubric in market.rubrics
        }
        self._environment = environment = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        environment.filters |= {
            "number": spelling.number,
            "signed": spelling.signed,
            "counted": spelling.count,
            "words": spelling.words,
            "label": spelling.label,
            "moment": spelling.moment,
            "web_address": spelling.web_address,
            "age": cache(lambda stamp: spelling.age(stamp, latest.record.time)),
            "spell": spell,
            "prose": cache(spelling.prose),
            "shell": shlex.quote,
            "short": addresses.short,
        }
        environment.globals |= {
            "once": lru_cache(maxsize=512),  # for a macro that is called again and again with the same values
            "root": Markup(_ROOT),
            "to": addresses,
            "publication": edition.publication,
            "latest": latest,
            "known_checks": latest.catalog.checks,
            "known_rubrics": latest.method.rubrics,
            "ledger": self.ledger,
            "axis": self.axis,
            "meanings": MEANINGS,
            "why_unranked": why_unranked,
            "is_listed": self.is_listed,
            "group_scores": group_scores,
            "ranked": cache(_ranked),
            "with_share": edition.with_share,
        }

    def is_listed(self, market: str, brand: str) -> bool:
        """Whether the brand has a current scorecard in that market."""
        found = self.latest.market(market)
        return found is not None and brand in self.latest.table(market, found.rubrics[0])

    def fragment(self, template: str, **values: object) -> Markup:
        """For use in several pages, at any depth."""
        return Markup(self._environment.get_template(template).render(values))

    def html(self, template: str, path: str, **values: object) -> str:
        return self._render(template, addresses.way_up(path), path, values)

    def asset(self, template: str, path: str, **values: object) -> Asset:
        """Feeds and the like are read away from the site, so their links are absolute when its URL is known."""
        return Asset(path, self._render(template, self.edition.publication.url or addresses.way_up(path), path, values))

    def _render(self, template: str, root: str, path: str, values: dict[str, object]) -> str:
        text = self._environment.get_template(template).render(values, path=path)
        return spelling.printable(text.replace(_ROOT, Markup.escape(root)))


def group_scores(at: Position) -> dict[str, float | None]:
    """A group that makes up a whole score would only repeat it."""
    whole = {score.groups[0] for score in at.rubric.scores if len(score.groups) == 1}
    return {group: value for group, value in at.standing.groups.items() if group not in whole}


def _ranked(crawl: Snapshot, market: str, rubric: str) -> int:
    return sum(standing.rank is not None for standing in crawl.table(market, rubric).values())
