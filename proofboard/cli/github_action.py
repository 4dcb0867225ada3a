"""What action.yml runs. Inputs come from the environment, so no shell ever parses them."""

import json
import os
import re
import sys
from pathlib import Path

from proofboard.auditing.audit import Audit
from proofboard.auditing.report import run_audit
from proofboard.cli import reporting_errors
from proofboard.cli.render.audit import markdown
from proofboard.cli.render.scores import headline
from proofboard.cli.render.terminal import note, say
from proofboard.crawler.routes import Routes


def _one(name: str) -> str | None:
    return os.environ.get(f"AUDIT_{name}", "").strip() or None


def _path(name: str) -> Path | None:
    text = _one(name)
    return Path(text) if text else None


def _many(name: str) -> list[str]:
    return re.findall(r"[^\s,]+", _one(name) or "")


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8", errors="replace") as file:
        file.write(text)


def main() -> None:
    """Audit the site, and write the job's outputs and summary."""
    job = Audit(
        url=_one("URL") or "",
        docs=_one("DOCS"),
        packages=_many("PACKAGES"),
        repo=_one("REPO"),
        rubric_id=_one("RUBRIC"),
        routes=Routes.from_flags(_many("ROUTES")),
        delay=_one("DELAY") or 1,
        folder=_path("DIR"),
    )
    report = run_audit(
        job, pages=_one("PAGES"), baseline=_path("BASELINE"), fail_under=_many("FAIL_UNDER"), fail_on=_one("FAIL_ON")
    )
    if saved := _path("JSON"):
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(report.to_json(), indent=2) + "\n", encoding="utf-8")
    brand_score = report.card.brand_score
    outputs = {
        "score": "" if brand_score.score is None else brand_score.score,
        "scores": json.dumps(brand_score.scores),
        "passed": brand_score.passed,
        "measured": brand_score.measured,
        "not-measured": brand_score.not_measured,
        "regressions": len(report.comparison.regressions) if report.comparison else "",
    }
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    _append("GITHUB_STEP_SUMMARY", markdown(report))
    # The log gets no crawled text but normalized URLs: the runner reads commands out of it.
    for line in headline(report.card):
        say(line)
    for failure in report.failures:
        note(f"Gate failed: {failure}")
    sys.exit(1 if report.failures else 0)


if __name__ == "__main__":
    with reporting_errors():
        main()
