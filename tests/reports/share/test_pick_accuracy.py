"""The rule for "chosen" against model-labelled answers about invented products.

In answers/, each answer follows a line with its label: a brand's id, `+Name` for an unlisted winner, or `none`.
The rule was tuned on development.txt. Do not tune it on held_out.txt, whose figures the manual publishes.
"""

import re
from pathlib import Path

from proofboard.evidence.records.brand import Brand, Package
from proofboard.reports.share.attribution.rule import AttributionRule
from proofboard.reports.share.records import AgentRun, Cycle, DeclaredAgent

HERE = Path(__file__).parent
NAMES = {"acme": "Acme", "bolt": "Bolt", "corvid": "Corvid", "northvane": "Northvane", "quill": "Quill Store"}
BRANDS = tuple(
    Brand(id, name, f"https://{id}.example/", None, (Package("pypi", f"{id}-db"),)) for id, name in NAMES.items()
)


def results(name):
    """Each answer with its label and the rule's result."""
    rule = AttributionRule(
        Cycle("m", "M", None, BRANDS, {"acme": ("AcmeDB",)}, (), (DeclaredAgent("a"),), "run", "", rule=2)
    )
    parts = re.split(r"(?m)^=== (.*)\n", (HERE / "answers" / f"{name}.txt").read_text(encoding="utf-8"))
    for label, answer in zip(parts[1::2], parts[2::2], strict=True):
        found = rule.attribute(AgentRun("p", "a", 1, "ok", answer))
        yield answer, label, found.chosen or (f"+{found.chosen_unlisted}" if found.chosen_unlisted else "none")


def counts(name):
    """How many winners were right, how many the rule gave, and how many the labels give."""
    pairs = [(label, found) for _, label, found in results(name)]
    right = sum(label == found != "none" for label, found in pairs)
    return right, sum(found != "none" for _, found in pairs), sum(label != "none" for label, _ in pairs)


def test_no_development_answer_gets_a_wrong_winner():
    assert [answer for answer, label, found in results("development") if found not in (label, "none")] == []


def test_the_manual_gives_the_figures_on_the_held_out_answers():
    manual = " ".join((HERE.parents[2] / "docs" / "accuracy.md").read_text(encoding="utf-8").split())
    right, given, labelled = counts("held_out")
    assert f"right in {right} of {given} answers" in manual
    assert f"found {right} of {labelled} labelled winners" in manual
