"""Printing each figure beside its baseline and its target."""

import sys

SMOKE = "--smoke" in sys.argv
"""Tiny sizes, which show that a benchmark runs. Their figures mean nothing, and miss no target."""
SCALE = next((float(word.partition("=")[2]) for word in sys.argv if word.startswith("--scale=")), 1)
"""The share of each benchmark's brands to use, for a shorter run. Each figure says how many that was."""
missed: list[str] = []


def size(full: int, smoke: int) -> int:
    return smoke if SMOKE else full


def brand_count(full: int, smoke: int) -> int:
    return size(max(round(full * SCALE), smoke), smoke)


def report_share(what: str, figures: dict[str, float], unit: str, most: float, target: str) -> None:
    """Our figure, which is under the empty name, and then each baseline's with our share of it."""
    for under, figure in figures.items():
        share = figures[""] / figure
        shown = f"{figure:.1f} {unit}" + (f", of which ours is {share:.0%}" if under else "")
        report(what + under, shown, target if under else "", share <= most)


def report(what: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = "" if SMOKE or not target else "  met" if met else "  MISSED"
    print(f"{what}\n    {figure}" + (f"\n    Target: {target}.{verdict}" if target else ""), flush=True)
    if target and not met and not SMOKE:
        missed.append(what)
