"""Rendering templates, with what every one of them may know about the board."""

import shlex
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from proofboard.checks.method.catalog import format_value
from proofboard.evidence.records.crawl import Market
from proofboard.reports.changes.causes import MEANINGS, BrandAtCommit
from proofboard.reports.changes.impact import method_history
from proofboard.reports.commits.public import HIDDEN
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.conformance import conformance
from proofboard.reports.scores.leaderboard import leaderboards, ranked_count
from proofboard.reports.scores.scorecard import shown_status, unseen_points
from proofboard.reports.wording import count, first_few, number, outcome_words, paragraphs
from proofboard.site_builder.model import scorecard_view
from proofboard.site_builder.model.brand_names import BrandNames
from proofboard.site_builder.model.check_matrix import CheckMatrix
from proofboard.site_builder.model.claims import lead_sentence
from proofboard.site_builder.model.context import Asset, BuildContext
from proofboard.site_builder.model.interval_scale import IntervalScale, interval
from proofboard.site_builder.model.leaderboard_view import group_scores
from proofboard.site_builder.model.method_versions import rubric_versions
from proofboard.site_builder.model.scorecard_limit import ScorecardLimit
from proofboard.site_builder.model.site_history import RankAt, SiteHistory, StablePeriod, rank_log
from proofboard.site_builder.rendering import formatting, paths
from proofboard.site_builder.rendering.charts import Axis

# Links start with this mark until a page's depth is known. Escaped text cannot hold it.
_ROOT = "<root>"


class Renderer:
    """Renders the templates, and holds what all pages share: the latest crawl, the history and the matrices."""

    def __init__(self, context: BuildContext) -> None:
        self.context = context
        self.latest = latest = context.latest
        self.site_history = SiteHistory(context.crawls)
        self.limit = ScorecardLimit(context.crawls, context.publication.scorecards)
        self.versions = rubric_versions(context.crawls)
        self.method_history = method_history(context.crawls)
        self.axis = Axis(context.crawls)
        self.matrices = {
            (market.id, rubric): CheckMatrix(leaderboards(latest, market.id, rubric)[0])
            for market in latest.record.markets
            for rubric in market.rubrics
        }
        self.names: dict[tuple[str, str], BrandNames] = {}
        """By market and brand."""
        self.previews: dict[tuple[str, str], str] = {}
        """The address of each leaderboard's social preview image, by market and rubric."""
        self.published: set[str] = set()
        """The files written so far. A page's is its address plus index.html."""
        self._places = {crawl: place for place, crawl in enumerate(context.crawls)}
        self._secondary = {(m.id, id) for crawl in context.crawls for m in crawl.record.markets for id in m.rubrics[1:]}
        self._ranked = cache(_ranked)
        self._environment = self._make_environment()
        self._template = cache(self._load_template)

    def is_listed(self, market: str, brand: str) -> bool:
        """Whether the brand is on that market's current leaderboard."""
        found = self.latest.market(market)
        return found is not None and brand in self.latest.table(market, found.rubrics[0])

    def has_been_secondary(self, market: str, rubric: str) -> bool:
        """Whether the rubric has ever scored the market without ranking it."""
        return (market, rubric) in self._secondary

    def crawls_of(self, period: StablePeriod) -> list[Snapshot]:
        return self.context.crawls[self._places[period.at.snapshot] : self._places[period.until] + 1]

    def ranks(self, period: StablePeriod) -> list[RankAt]:
        return rank_log(period.at, self.crawls_of(period), self._ranked)

    @staticmethod
    def marks(market: Market, brand: str) -> list[str]:
        """What a reader must know wherever the brand's rank is shown."""
        about = market.about(brand)
        found = ["publisher's own"] if market.own == brand else []
        if about.status:
            found.append(about.status.replace("-", " "))
        return found + ["brand replied" if by == "brand" else "note" for by in sorted({n.by for n in about.notes})]

    def html(self, template: str, path: str, **values: object) -> str:
        return self._render(template, paths.way_up(path), path, values)

    def asset(self, template: str, path: str, **values: object) -> Asset:
        """Feeds and the like are read away from the site, so their links are absolute when its URL is known."""
        return Asset(path, self._render(template, self.context.publication.url or paths.way_up(path), path, values))

    def forward(self, old: str, new: str, message: str) -> Asset:
        """A tiny page that sends its visitors on, since a static host cannot redirect."""
        return Asset(f"{old}index.html", self.html("forwarding.html", old, target=_link(old, new), message=message))

    def forward_with_copy(self, old: str, new: str, message: str) -> tuple[Asset, Asset]:
        """The same, with a Markdown copy that links the new address."""
        copy = Asset(old + paths.MARKDOWN, f"[{message}]({formatting.as_target(_link(old, new))})\n")
        return self.forward(old, new, message), copy

    def _render(self, template: str, root: str, path: str, values: dict[str, object]) -> str:
        text = self._template(template).render(values, path=path)
        return formatting.printable(text.replace(_ROOT, Markup.escape(root)))

    def _load_template(self, name: str) -> Template:
        template = self._environment.get_template(name)
        template.globals = dict(template.globals)  # each render copies them, which is slow for Jinja2's ChainMap
        return template

    def _make_environment(self) -> Environment:
        latest = self.latest
        environment = Environment(
            loader=PackageLoader("proofboard.site_builder"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        environment.filters |= {
            "number": number,
            "signed": formatting.signed,
            "counted": count,
            "first_few": first_few,
            "rank": formatting.rank,
            "rank_range": formatting.rank_range,
            "ends": formatting.ends,
            "estimate": formatting.estimate,
            "rounded": formatting.rounded,
            "words": formatting.words,
            "outcome_words": outcome_words,
            "paragraphs": paragraphs,
            "compact_json": formatting.compact_json,
            "label": formatting.label,
            "moment": formatting.moment,
            "web_address": formatting.web_address,
            "age": cache(lambda stamp: formatting.age(stamp, latest.record.time)),
            "format_value": format_value,
            "prose": lru_cache(maxsize=1024)(formatting.prose),
            "shell": shlex.quote,
            "short": paths.short,
            "as_tuple": tuple,
            "anchor": paths.anchor,
        }
        environment.globals |= {
            "once": lru_cache(maxsize=512),  # for a macro that is called again and again with the same values
            "root": Markup(_ROOT),
            "to": paths,
            "publication": self.context.publication,
            "install_source": self.context.install_source,
            "with_share": self.context.with_share,
            "hidden_name": HIDDEN,
            "latest": latest,
            "known_checks": latest.catalog.checks,
            "known_rubrics": latest.method.rubrics,
            "versions": self.versions,
            "site_history": self.site_history,
            "limit": self.limit,
            "names": self.names,
            "axis": self.axis,
            "meanings": MEANINGS,
            "position": BrandAtCommit,
            "is_listed": self.is_listed,
            "marks_of": self.marks,
            "group_scores": group_scores,
            "unseen_points": unseen_points,
            "shown_status": shown_status,
            "group_unit": scorecard_view.group_unit,
            "shown_and_folded": scorecard_view.shown_and_folded,
            "measures": scorecard_view.MEASURES,
            "interval": interval,
            "scale_of": IntervalScale.of,
            "lead_sentence": lead_sentence,
            "conformance": conformance,
            "ranked": self._ranked,
        }
        return environment


def _ranked(crawl: Snapshot, market: str, rubric: str) -> int:
    return ranked_count(crawl.table(market, rubric).values())


def _link(old: str, new: str) -> str:
    folder, mark, fragment = new.partition("#")
    return paths.relative(folder, old) + mark + fragment
