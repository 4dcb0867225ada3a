"""The demo: an invented market, served on loopback and crawled by the real crawler on several simulated dates."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import yaml

from proofboard import config as configs
from proofboard.crawl.pipeline import CrawlOptions, crawl
from proofboard.crawler.clock import now
from proofboard.demo import agent_script
from proofboard.demo.market import OWN, SAMPLES, WEEKS, SampleBrand
from proofboard.demo.server import Server, serving
from proofboard.demo.sites import replies
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.store.checksums import is_desktop_file
from proofboard.evidence.store.repository import Repository
from proofboard.publish.init import init_board
from proofboard.publish.site import build
from proofboard.share.running.cycle import run_cycles
from proofboard.share.running.process import can_run_agents

_MARKER = Path(".git", "proofboard", "demo")
_NEW_METHOD_WEEK = 2
_EDITORIAL_WEEK = 4
"""From this week on, Quillfern has its present name, and Flickerbase has replied about its outage."""
_HEADER = "# The demo's board. Its brands are invented, and the server that its route names ran only during the demo.\n"

# The agents are scripts. The proxy, the runs and the commit are the real ones.
PROMPTS: list[Json] = [{"id": id, "text": text} for id, text in agent_script.QUESTIONS.items()]
_COMMAND = [sys.executable, "-I", "-S", agent_script.__file__]
SHARE_CONFIG: Json = {
    "agents": [
        {"id": f"scripted-{role}", "command": [*_COMMAND, role], "model_hosts": [agent_script.MODEL_HOST]}
        for role in agent_script.ROLES
    ],
    "share": {"timeout": 60, "parallel": 4, "publish": True},
}


def run_demo(folder: Path, tell: Callable[[str], None]) -> Repository:
    """Make the demo's board and its site in `folder`, and report progress through `tell`."""
    _clear(folder)
    today = now()
    dates = [today - timedelta(weeks=WEEKS - 1 - week) for week in range(WEEKS)]
    with serving() as server:
        repository = init_board(folder, _config(0, dates, server.origin), workflow=False).repository
        repository.private_dir.mkdir(exist_ok=True)
        (folder / _MARKER).touch()
        for week in range(WEEKS):
            _crawl_week(repository, server, week, dates, tell)
        if can_run_agents():
            tell("Running a share cycle, with scripted agents")
            run_scripted_cycle(repository, server)
        else:
            tell("Leaving out the share cycle, since agents cannot be run on Windows")
    tell("Building the site")
    build(repository)
    return repository


def _clear(folder: Path) -> None:
    """Remove an earlier demo, and refuse a folder that holds anything else."""
    if (folder / _MARKER).exists():
        if sys.platform == "win32":  # Git's objects are read-only, and Windows will not delete such files.
            for file in (folder / ".git").rglob("*"):
                file.chmod(0o700)
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    elif folder.is_dir() and not all(is_desktop_file(path.name) for path in folder.iterdir()):
        raise BadInput(f"{folder} is not empty. Name a new folder for the demo.")


def _crawl_week(
    repository: Repository, server: Server, week: int, dates: list[datetime], tell: Callable[[str], None]
) -> None:
    date = dates[week]
    server.replies = {url: reply for sample in SAMPLES for url, reply in replies(sample, week).items()}
    text = _HEADER + yaml.safe_dump(_config(week, dates, server.origin), sort_keys=False)
    (repository.root / configs.CONFIG).write_text(text, encoding="utf-8")
    config = configs.load(repository.root)
    settings = replace(config.settings(), clock=lambda: date, tokens={})
    summary = crawl(repository, config, CrawlOptions(), settings)
    method = ", after a change of method" if summary.bridge else ""
    tell(f"{date:%Y-%m-%d} (simulated): {len(summary.fetched)} brands, {summary.requests} requests{method}")


def _config(week: int, dates: list[datetime], origin: str) -> Json:
    """The board starts on one rubric and moves to another, so that its history holds a bridge."""
    moved = week >= _NEW_METHOD_WEEK
    brands = [_entry(sample, week, dates) for sample in SAMPLES if week >= sample.joins]
    return {
        "title": "Proofboard demo",
        "url": "https://boards.example/demo/",
        "contact": "mailto:boards@boards.example",
        "rubric": "standard" if moved else "aeo",
        "also": ["aeo", "access-readability", "agentready"] if moved else [],
        "sample_seed": "demo",
        "markets": [
            {
                "id": "vector-db",
                "name": "Vector databases (invented brands)",
                "own": OWN,
                "brands": brands,
                "prompts": PROMPTS,
            }
        ],
        **_editions(week, dates),
        "crawl": {"delay": 0},
        "network": {"routes": {"*": origin}},
        **SHARE_CONFIG,
    }


def _entry(brand: SampleBrand, week: int, dates: list[datetime]) -> Json:
    entry = brand.declaration()
    if brand.id == "quillfern":
        return entry | ({"was": ["quill"]} if week >= _EDITORIAL_WEEK else {"id": "quill", "name": "Quill"})
    if brand.id == "flickerbase" and week >= _EDITORIAL_WEEK:
        text = "Last week's outage was a planned move to a new host. A shorter menu is on its way."
        return entry | {"notes": [{"date": f"{dates[_EDITORIAL_WEEK]:%Y-%m-%d}", "by": "brand", "text": text}]}
    return entry


def _editions(week: int, dates: list[datetime]) -> Json:
    """The last week publishes a report on the weeks before it."""
    period = {"from": f"{dates[_NEW_METHOD_WEEK]:%Y-%m-%d}", "to": f"{dates[-2]:%Y-%m-%d}"}
    edition = {"id": "first-report", "title": "The state of vector database docs (invented brands)"} | period
    return {"editions": [edition]} if week == WEEKS - 1 else {}


def run_scripted_cycle(repository: Repository, server: Server) -> None:
    """Run the scripted agents on a board whose config holds SHARE_CONFIG, and PROMPTS as its market's prompts."""
    config = configs.load(repository.root)
    # Whatever the file says, every host leads to the demo's server.
    network = config.file.network.model_copy(update={"routes": {"*": server.origin}})
    routed = replace(config, file=config.file.model_copy(update={"network": network}))
    run_cycles(repository, routed, approve=lambda works: None)
