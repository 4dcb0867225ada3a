"""An audit whose evidence is kept, as a board of one brand."""

from pathlib import Path

from proofboard.checks.core.rubric import Rubric
from proofboard.config import CONFIG, load
from proofboard.crawl.pipeline import CrawlOptions, crawl
from proofboard.crawler.settings import Settings
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.publish.init import init_board
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.scores.scorecard import Scorecard

_MARKET = "audit"


def save_audit(folder: Path, brand: Brand, rubric: Rubric, settings: Settings, limit: int) -> Scorecard:
    """Audit a site into a board. A second audit into the same folder adds a crawl, which `diff` can compare."""
    if (folder / CONFIG).exists():
        known = load(folder)
        markets = [(market.id, market.rubrics[0]) for market in known.markets]
        if list(known.brands.values()) != [brand] or markets != [(_MARKET, rubric.id)]:
            raise BadInput(f"{folder} already holds another board. Save this audit in a new folder.")
    declared = {key: value for key, value in brand.to_json().items() if value}
    config: Json = {
        "title": f"Audit of {brand.name}",
        "rubric": rubric.id,
        "sample_seed": "audit",
        "markets": [{"id": _MARKET, "own": brand.id, "brands": [declared]}],
        "crawl": {"per_brand": limit, "per_crawl": limit, "delay": settings.delay, "timeout": settings.timeout},
    }
    if settings.routes.table:
        config["network"] = {"routes": dict(settings.routes.table)}
    repository = init_board(folder, config, workflow=False).repository
    crawl(repository, load(folder), CrawlOptions(force=True), settings)
    return Scorecard.at(Timeline(repository).latest, _MARKET, rubric.id, brand.id)
