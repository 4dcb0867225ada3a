"""Page by page, whether Proofboard agrees with the referee on what is readable and on how long it is."""

from dataclasses import dataclass

from proofboard.evidence.readers.html import read_page
from validity import ours, study
from validity.referee import Referee, Ruling, fetch, refereed_pages
from validity.sites import Site
from validity.tables import print_table, share

_READABLE = ("read", "cut", "noindex")


@dataclass(frozen=True)
class Comparison:
    site: Site
    page: str
    ruling: Ruling
    result: str
    length: int | None

    @property
    def agrees(self) -> bool:
        return (self.result in _READABLE) == self.ruling.readable

    @property
    def length_is_close(self) -> bool:
        theirs = self.ruling.turndown_length or 0
        return abs((self.length or 0) - theirs) <= 0.15 * theirs


def compare(referee: Referee, site: Site) -> list[Comparison]:
    pages = refereed_pages(site.original)
    results = ours.audit(site, sampling=ours.these_pages(pages)).pages
    found = []
    for page in pages:
        ruling = referee.rule(site, page)
        # The routes of a single-page app are all one file, whose length counts once.
        has_length = ruling.turndown_length is not None and "#" not in page
        html = fetch(site, page, "text/html").body.decode(errors="replace")
        length = len(read_page(html).view.text) if has_length else None
        found.append(Comparison(site, page, ruling, results[page.partition("#")[0]], length))
    return found


def report(referee: Referee, sites: list[Site]) -> list[str]:
    real = [one for site in sites for one in compare(referee, site)]
    spoiled = [one for site in study.spoiled_copies() for one in compare(referee, site)]
    groups = {"Real sites": real, "Spoiled copies": spoiled}
    header = ["Pages of", "Unreadable, says the referee", "We agree", "Length within 15% of Turndown's"]
    print_table("Pages", header, ([name, *_row(found)] for name, found in groups.items()))
    print(f"\nmcp-server-fetch crashed on {sum(one.ruling.tools < 3 for one in real)} of the real pages.")
    print_table(
        "Pages on which we disagree",
        ["Site", "Page", "We say", "Characters in Chromium", "Share of them in a converter's output"],
        (
            [one.site.name, one.page, one.result, one.ruling.content_length, f"{one.ruling.present:.0%}"]
            for one in real + spoiled
            if not one.agrees
        ),
    )
    measured = [one for one in real if one.length is not None]
    far = [one for one in measured if not one.length_is_close]
    rows = ([one.site.name, one.page, one.length, one.ruling.turndown_length] for one in far)
    print_table("Real pages whose length is further off", ["Site", "Page", "Ours", "Turndown's"], rows)
    targets = {
        "500 real pages": len(real) >= 500,
        "agreement on 97% of pages": sum(one.agrees for one in real) >= 0.97 * len(real),
        "a close length on 90% of pages": len(far) <= 0.1 * len(measured),
    }
    return [target for target, met in targets.items() if not met]


def _row(found: list[Comparison]) -> list[str]:
    measured = [one for one in found if one.length is not None]
    return [
        share(sum(not one.ruling.readable for one in found), len(found)),
        share(sum(one.agrees for one in found), len(found)),
        share(sum(one.length_is_close for one in measured), len(measured)),
    ]
