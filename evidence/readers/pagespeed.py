"""An answer of the PageSpeed Insights API, version 5."""

import math
from dataclasses import dataclass

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.json_text import items, mapping, read_json
from proofboard.evidence.records.formats import Json

# The API gives layout shift times 100.
_VITALS = {
    "LCP": ("LARGEST_CONTENTFUL_PAINT_MS", 1),
    "INP": ("INTERACTION_TO_NEXT_PAINT", 1),
    "CLS": ("CUMULATIVE_LAYOUT_SHIFT_SCORE", 100),
}
_UNSCORED = ("notApplicable", "manual", "informative", "error")


@dataclass(frozen=True)
class Report:
    """What Lighthouse and real visits measured of one page."""

    version: str
    error: str
    """Why Lighthouse could not load the page, if so."""
    performance: float | None
    agentic: dict[str, float]
    """The score of each agentic-browsing audit that has one."""
    vitals: dict[str, float]
    """What real visits measured. Empty unless it holds both LCP and CLS."""
    of_origin: bool
    """Whether the vitals are those of the whole origin, for lack of visits to the page."""


def read_pagespeed(text: str) -> Report | None:
    """The report in an answer of the API, or None if it holds none."""
    answer = mapping(read_json(text))
    result = mapping(answer.get("lighthouseResult"))
    if not result:
        return None
    categories = mapping(result.get("categories"))
    error = mapping(result.get("runtimeError")).get("code") or "NO_ERROR"
    of_page = mapping(answer.get("loadingExperience"))
    vitals = _vitals(of_page)
    return Report(
        version=texts.brief(str(result.get("lighthouseVersion", "")), 20),
        error="" if error == "NO_ERROR" else texts.brief(str(error), 60),
        performance=_number(mapping(categories.get("performance")).get("score")),
        agentic=_scores(mapping(categories.get("agentic-browsing")), mapping(result.get("audits"))),
        vitals=vitals or _vitals(mapping(answer.get("originLoadingExperience"))),
        of_origin=not vitals or of_page.get("origin_fallback") is True,
    )


def _vitals(experience: Json) -> dict[str, float]:
    metrics = mapping(experience.get("metrics"))
    found = {}
    for name, (key, scale) in _VITALS.items():
        value = _number(mapping(metrics.get(key)).get("percentile"))
        if value is not None:
            found[name] = value if scale == 1 else value / scale
    return found if {"LCP", "CLS"} <= found.keys() else {}


def _scores(category: Json, audits: Json) -> dict[str, float]:
    scores = {}
    for reference in items(category.get("auditRefs"))[:50]:
        id = str(mapping(reference).get("id"))
        audit = mapping(audits.get(id))
        score = _number(audit.get("score"))
        if score is not None and audit.get("scoreDisplayMode") not in _UNSCORED:
            scores[texts.brief(id, 60)] = score
    return scores


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) and abs(value) < 1e9 and math.isfinite(value) else None
