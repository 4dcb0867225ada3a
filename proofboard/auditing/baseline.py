"""Comparing an audit with an earlier one, to stop a pull request that makes things worse."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Self

from proofboard.checks.core.rubric import LISTED_SAMPLE_SIZE, Rubric, Sampling, Score
from proofboard.checks.core.verdict import Status, Subject, Verdict
from proofboard.checks.inputs.sample import STRAY
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.brand_score import LEAN
from proofboard.checks.scoring.pages import page_results
from proofboard.evidence.answers.answer import UNSEEN, Reason
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.user_files import decode, read_bytes
from proofboard.reports.actions.confirmation import PARTLY_SEEN, loses_points
from proofboard.reports.scores.scorecard import Result, Scorecard
from proofboard.reports.wording import first_few

_MAX_BYTES = 256 * 2**20
_REMAKE = "Make a new baseline with `proofboard audit URL --json > FILE`."
# Not measured for a reason that says nothing about the site, so a failure now is not a new one.
_NOT_TRIED = ("host_only", "service_off", "no_docs", "no_packages", "no_repo")
# These shares move a little with each link that is added to a menu, or each page that is added to the docs.
_SMOOTH = (LEAN, "docs-linked")
_DRIFT = Fraction(3, 100)
_DRIFT_OF_A_PAGE = Fraction(1, 10)


@dataclass(frozen=True)
class Difference:
    """A page or a scored check whose result changed."""

    check: str | None
    """For a page, the stage that decides it."""
    page: str | None
    before: str
    after: str
    points: float
    """What this change alone does to the baseline's score."""
    summary: str
    """It holds crawled text."""

    def __str__(self) -> str:
        """One line, with no crawled text but a normalized URL."""
        name = f"{self.page} ({self.check})" if self.page and self.check else self.page or self.check
        return f"{name} went from {self.before} to {self.after}: {self.points:+.1f} points."


@dataclass(frozen=True)
class Comparison:
    """What got worse and what got better since a baseline."""

    before: Mapping[str, float | None]
    after: Mapping[str, float | None]
    regressions: list[Difference]
    improvements: list[Difference]

    @property
    def failures(self) -> list[str]:
        lost = [name for name, score in self.after.items() if score is None and self.before.get(name) is not None]
        withheld = [f"{name} was {self.before[name]:.1f}, and is now withheld." for name in lost]
        return [*withheld, *map(str, self.regressions)]

    def to_json(self) -> Json:
        return asdict(self)


@dataclass(frozen=True)
class Baseline:
    """What an earlier `audit --json` found."""

    scores: dict[str, float | None]
    verdicts: dict[str, Verdict]
    pages: dict[str, tuple[str, Fraction]]
    """Each sampled page's result and credit."""
    sampling: Sampling
    """Reads the same pages again."""

    @classmethod
    def load(cls, path: Path, brand: Brand, rubric: Rubric) -> Self:
        """Read the file, and refuse one that cannot be compared with an audit of this brand under this rubric."""
        data = _read_json(path)
        try:
            if "markets" in data:
                raise BadInput(f"{path} is the output of `show`, and not of `audit`. {_REMAKE}")
            _require_same_method(path, data, brand, rubric)
            baseline = cls.from_json(data)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            problem = f"it has no {error}" if isinstance(error, KeyError) else f"a value has the wrong form ({error})"
            raise BadInput(f"{path} is not the output of `audit --json`: {problem}. {_REMAKE}") from error
        if missing := [entry.check for entry in rubric.entries if entry.check not in baseline.verdicts]:
            raise BadInput(f"{path} has no result for the check {missing[0]!r}. {_REMAKE}")
        return baseline

    @classmethod
    def from_json(cls, data: Json) -> Self:
        pages = {_url(page["url"]): (str(page["result"]), _share(page["credit"])) for page in data.get("pages") or ()}
        sampled = tuple(map(_url, data["sample"]["pages"] if data.get("sample") else pages))
        stray = tuple(url for url in sampled if data.get("sample") and data["sample"]["pages"].get(url) == STRAY)
        return cls(
            {name: None if score is None else float(score) for name, score in data["scores"].items()},
            {check["id"]: _verdict(check) for check in data["checks"]},
            pages,
            Sampling(size=max(int(data.get("sample_size") or LISTED_SAMPLE_SIZE), 1), pages=sampled, stray=stray),
        )

    def compare(self, card: Scorecard) -> Comparison:
        # Both sides go through JSON, so that its rounding can never look like a change.
        now = self.from_json(card.to_json())
        changes = [*self._page_changes(now, card), *self._check_changes(now, card)]
        changes.sort(key=lambda change: -abs(change[1].points))
        worse = [change for is_worse, change in changes if is_worse]
        better = [change for is_worse, change in changes if not is_worse]
        return Comparison(self.scores, card.brand_score.scores, worse, better)

    def _page_changes(self, now: "Baseline", card: Scorecard) -> Iterator[tuple[bool, Difference]]:
        """The stages are compared page by page. A stage's own share also moves when the stage before it is fixed."""
        score = next((score for score in card.rubric.scores if score.stages), None)
        if not score or not self.pages:
            return
        terms = arithmetic.terms(card.rubric, score, self.verdicts).values()
        whole = (replace(term, credit=Fraction(1)) if term.is_stage else term for term in terms)
        weights = {page.url: page.weight for page in page_results(card.rubric, card.verdicts)}
        page_worth = (arithmetic.value(score, whole) or 0) / (sum(weights.values()) or Fraction(1))
        for row in card.pages:
            if row.url not in self.pages:
                continue
            old_result, old_credit = self.pages[row.url]
            new_result, new_credit = now.pages[row.url]
            if old_credit != new_credit:
                before = f"{old_result} ({float(old_credit):.0%})"
                after = f"{new_result} ({float(new_credit):.0%})"
                points = round(float(page_worth * weights[row.url] * (new_credit - old_credit)), 1)
                yield new_credit < old_credit, Difference(row.stage, row.url, before, after, points, row.summary)

    def _check_changes(self, now: "Baseline", card: Scorecard) -> Iterator[tuple[bool, Difference]]:
        rubric = card.rubric
        for result in card.results:
            old, new = self.verdicts[result.id], now.verdicts[result.id]
            if not result.entry.weight or result.id in rubric.stages or old == new:
                continue
            score = next((one for one in rubric.scores if result.entry.group in one.groups), None)
            was, is_now = (_credit(rubric, score, side.verdicts, result.id) for side in (self, now))
            summary = _summary(result)
            if result.id in _SMOOTH and old.measured and new.measured:
                gain, fallen = _smooth_change(old, new)
                is_worse = gain < -_DRIFT or bool(fallen)
                is_better = gain > _DRIFT
                summary += f" Much heavier: {first_few(fallen, 3)}." if fallen else ""
            else:
                is_worse = _is_worse(old, new, was, is_now)
                is_better = was is not None and is_now is not None and is_now > was
            if is_worse or is_better:
                points = _points(rubric, score, self.verdicts, self.verdicts | {result.id: new}) if score else 0.0
                before, after = _state(old, was), _state(new, is_now)
                yield is_worse, Difference(result.id, None, before, after, points, summary)


def _smooth_change(old: Verdict, new: Verdict) -> tuple[Fraction, list[str]]:
    """How far a share rose, and the pages that fell by more than a drift. Only pages judged both times count."""
    was = {one.name: one.credit for one in old.subjects if one.credit is not None}
    gains = {one.name: one.credit - was[one.name] for one in new.subjects if one.credit is not None and one.name in was}
    if not gains:
        return (new.share or Fraction()) - (old.share or Fraction()), []
    fallen = [url for url, gain in gains.items() if gain < -_DRIFT_OF_A_PAGE]
    return sum(gains.values(), Fraction()) / len(gains), fallen


def _is_worse(old: Verdict, new: Verdict, was: Fraction | None, is_now: Fraction | None) -> bool:
    passed_before = {one.name for one in old.subjects if one.status is Status.PASS}
    if any(loses_points(one) and one.name in passed_before for one in new.subjects):
        return True
    if was is None:
        return loses_points(new) and not old.unseen and not old.blind and old.outcome not in _NOT_TRIED
    return is_now < was if is_now is not None else was > 0 and new.gap == "withheld"


def _credit(rubric: Rubric, score: Score | None, verdicts: Mapping[str, Verdict], check: str) -> Fraction | None:
    if score:
        return arithmetic.terms(rubric, score, verdicts)[check].credit
    return arithmetic.credit(rubric, verdicts[check])


def _points(rubric: Rubric, score: Score, old: Mapping[str, Verdict], new: Mapping[str, Verdict]) -> float:
    before, after = (arithmetic.value(score, arithmetic.terms(rubric, score, side).values()) for side in (old, new))
    return 0.0 if before is None or after is None else (arithmetic.tenths(after) - arithmetic.tenths(before)) / 10


def _state(verdict: Verdict, credit: Fraction | None) -> str:
    is_short = credit is not None and credit < (verdict.share or 1)
    is_partial = verdict.status is Status.PASS and (is_short or verdict.outcome == PARTLY_SEEN)
    status = "partly judged" if is_partial else verdict.status.replace("_", " ")
    return f"{status} ({float(credit):.0%})" if credit and credit < 1 else status


def _summary(result: Result) -> str:
    """A pass can lose credit through a page that was not judged, which its own summary does not name."""
    skipped = [one.name for one in result.verdict.subjects if one.gap in ("missing", "withheld")]
    if result.verdict.status is Status.PASS and skipped:
        return f"It could not judge {', '.join(skipped[:3])}{' and others' if skipped[3:] else ''}."
    return result.summary


def _read_json(path: Path) -> Json:
    text = decode(read_bytes(path, _MAX_BYTES), path).rstrip("\x1a")
    if not text.strip():
        raise BadInput(f"{path} is empty. A shell empties the file after `>` before the audit starts. {_REMAKE}")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        place = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise BadInput(f"{path}{place}: not valid JSON. {_REMAKE}") from error
    if not isinstance(data, dict):
        raise BadInput(f"{path} is not the output of `audit --json`, which is one object. {_REMAKE}")
    return data


def _require_same_method(path: Path, data: Json, brand: Brand, rubric: Rubric) -> None:
    id, version = data["rubric"]["id"], data["rubric"]["version"]
    if id != rubric.id:
        raise BadInput(
            f"{path} was scored by the rubric {id!r}, and this audit by {rubric.id!r}, so their points cannot be "
            f"compared. Add `--rubric {id}`, or make a new baseline."
        )
    if int(version) != rubric.version:
        raise BadInput(
            f"{path} was scored by version {version} of {id!r}, and this Proofboard has version {rubric.version}. A "
            f"difference could come from the rubric and not from the site. {_REMAKE}"
        )
    if data["id"] != brand.id:
        raise BadInput(
            f"{path} is an audit of {data['name']}, and this one is of {brand.name}. To compare a preview, audit "
            "under the same address, with --dir or --route."
        )


def _verdict(check: Json) -> Verdict:
    """All of a verdict that decides its credit."""
    reason = Reason(check["reason"]) if check["reason"] else None
    return Verdict(
        Status(check["status"]),
        str(check["outcome"]),
        reason,
        share=None if check["share"] is None else _share(check["share"]),
        subjects=tuple(map(_subject, check["subjects"])),
        unseen=reason in UNSEEN,
        blind=reason in UNSEEN and check.get("gap") == "excused",
    )


def _subject(one: Json) -> Subject:
    credit = _share(one["credit"]) if "credit" in one else None
    status = Status(one["status"])
    return Subject(str(one["name"]), status, str(one["outcome"]), bool(one["unseen"]), one.get("gap"), credit)


def _share(number: float) -> Fraction:
    if not 0 <= float(number) <= 1:
        raise ValueError(f"{number} is not from 0 to 1")
    return Fraction(float(number)).limit_denominator(10**6)


def _url(text: str) -> str:
    url = urls.normalize(text)
    if not url:
        raise ValueError(f"{text!r} is not a URL")
    return url
