"""The released checks differ on whether an amount just at a limit is within it, and each must keep its edge."""

import pytest

from proofboard.checks.core.limits import Limits
from support.recorded import verdict
from support.sample_pages import as_markdown, page

OUTCOMES = ("good", "doubtful", "bad")


def test_an_amount_at_a_limit_is_within_it():
    at_most, at_least = Limits(1, 2, OUTCOMES), Limits(3, 2, OUTCOMES, more_is_better=True)
    assert [(one.status, one.outcome) for one in map(at_most.judge, (1, 2, 3))] == [
        ("pass", "good"),
        ("warn", "doubtful"),
        ("fail", "bad"),
    ]
    assert [at_least.judge(amount).status for amount in (3, 2, 1)] == ["pass", "warn", "fail"]


@pytest.mark.parametrize(
    ("check", "path", "statuses"),
    [
        ("llms-txt-size", "/llms.txt", "pass warn warn warn fail fail"),
        ("llms-txt-arrives", "/llms.txt", "pass pass warn warn warn fail"),
        ("page-size-markdown", "/index.md", "pass warn warn warn warn fail"),
    ],
)
def test_the_edges_of_the_windows(check, path, statuses):
    sizes = (49_999, 50_000, 50_001, 99_999, 100_000, 100_001)
    found = [verdict(check, {"/": page(), path: as_markdown("# Acme\n\n".ljust(size, "a"))}) for size in sizes]
    assert [one.status for one in found] == statuses.split()
