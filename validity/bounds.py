"""The scores that the default rubric must give to sound sites and to spoiled copies of them."""

from collections.abc import Callable
from dataclasses import dataclass

from validity import ours, study
from validity.sites import Site
from validity.tables import print_table


@dataclass(frozen=True)
class Bound:
    variant: str
    rule: str
    holds: Callable[[float, float], bool]
    """From the copy's score, and the score of the sound site that it was made from."""
    sound: str = "complete"
    may_be_unranked: bool = False


def _at_most(limit: int, *variants: str, may_be_unranked: bool = False) -> list[Bound]:
    rule = f"{limit} or less{', or unranked' if may_be_unranked else ''}"
    return [Bound(name, rule, lambda score, _: score <= limit, may_be_unranked=may_be_unranked) for name in variants]


BOUNDS = [
    Bound("complete", "80 or more", lambda score, _: score >= 80),
    # These docs are static and well linked, so files for agents change nothing but what Markdown saves of the menus.
    Bound("bare", "85 or more", lambda score, _: score >= 85),
    Bound("listed", "within 2 of bare", lambda score, sound: abs(score - sound) < 2, "bare"),
    Bound("half-shells", "10 below listed", lambda score, sound: score <= sound - 10, "listed"),
    Bound("half-menus-only", "10 below listed", lambda score, sound: score <= sound - 10, "listed"),
    Bound("one-vendor-barred", "8 below complete", lambda score, sound: score <= sound - 8),
    Bound("training-barred", "as complete", lambda score, sound: score == sound),
    *_at_most(60, "noindex"),
    *_at_most(45, "huge-menu", "huge-unmarked-menu"),
    *_at_most(40, "three-vendors-barred"),
    *_at_most(35, "rest-shells", "rest-dead", "rest-login"),
    *_at_most(35, "coming-soon", "parked", may_be_unranked=True),
    *_at_most(25, "all-shells", "all-menus-only", "all-login"),
]


def score(name: str, variant: str) -> float | None:
    return ours.audit(Site.named(f"{name}/{variant}")).score


def is_met(bound: Bound, name: str) -> bool:
    found, sound = score(name, bound.variant), score(name, bound.sound)
    return bound.may_be_unranked if found is None else sound is not None and bound.holds(found, sound)


def report() -> list[str]:
    """Print every score, and give the bounds that were missed."""
    rows = ([one.variant, one.rule, *(score(name, one.variant) for name in study.COPIED)] for one in BOUNDS)
    print_table("The bounds", ["Copy", "Must score", *study.COPIED], rows)
    return [f"{name}/{one.variant}: {one.rule}" for one in BOUNDS for name in study.COPIED if not is_met(one, name)]
