"""Any number of invented brands, served by one nginx.

nginx writes the brand's host and a fresh nonce into each answer, so no two are the same bytes.
"""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from bench import pages
from bench.measure import PROOFBOARD, Cost, run
from proofboard.crawler.pace import operator
from proofboard.evidence.records import services
from support.debian_docs import nginx

_NAME = '<!--# echo var="name" -->'
_SERVER = """
{listen} gzip off; ssi on; ssi_types *; ssi_last_modified on; charset utf-8; default_type text/html;
access_log {folder}/access.log durations;
set $site http://$http_host; set $folder www;
if ($http_x_forwarded_host) {{ set $site https://$http_x_forwarded_host; }}
if (-f {folder}/hosts/$http_x_forwarded_host/index.html) {{ set $folder hosts/$http_x_forwarded_host; }}
root {folder}/$folder;
location = / {{ try_files /index.html =404; }}
location = /llms.txt {{ if (-f {folder}/off/$http_x_forwarded_host) {{ return 404; }} }}
location ~ ^/reference/an-invented-[a-z0-9-]+$ {{ try_files /guide.html =404; }}
location ~ ^/pypi/(?<name>[^/]+)/json$ {{ try_files /pypi.json =404; }}
location ~ ^/(?<name>b\\d+)$ {{ try_files /npm.json =404; }}
location ~ ^/repos/ {{ try_files /repo.json =404; }}
location ~ ^/b\\d+/b\\d+$ {{ try_files /about.html =404; }}
location / {{ try_files $uri $uri.html =404; }}
"""


@dataclass(frozen=True)
class World:
    folder: Path
    origin: str

    def board(
        self,
        name: str,
        size: int,
        *,
        shared: bool = False,
        rubric: str = "standard",
        delay: float = 1,
        command: Path = PROOFBOARD,
    ) -> Path:
        brands = []
        for id in (f"b{n}" for n in range(size)):
            brand = {"id": id, "domain": f"{id}.example"}
            brand |= {"docs": f"docs.{id}.example"} if rubric == "standard" else {}
            brands.append(brand | ({"packages": f"pypi:{id}, npm:{id}", "repo": f"{id}/{id}"} if shared else {}))
        config = {
            "url": "https://boards.example/bench/",
            "rubric": rubric,
            "markets": [{"id": "bench", "own": "b0", "brands": brands}],
            "crawl": {"delay": delay, "per_crawl": 400 * size},
            "network": {"routes": {"*": self.origin}},
        }
        run(command, "init", self.folder / name)
        (self.folder / name / "proofboard.yml").write_text(yaml.safe_dump(config))
        (self.folder / "access.log").write_text("")
        return self.folder / name

    def requests(self) -> list[tuple[float, str, str, str]]:
        """The arrival time, host, path and status of each request since the last board was made, by nginx's log.

        nginx logs a request once its answer is sent, which is later if the client is slow to read it.
        """
        lines = map(str.split, (self.folder / "access.log").read_text().splitlines())
        return sorted((float(ended) - float(took), host, path, status) for ended, took, host, path, status in lines)

    def busiest(self) -> int:
        """The most requests that one operator got."""
        return max(Counter(operator(host) for _, host, _, _ in self.requests()).values())

    def shortest_gap(self) -> float:
        """The least time between two requests to one operator."""
        last: dict[str, float] = {}
        gaps = []
        for time, host, _, _ in self.requests():
            gaps.append(time - last.get(operator(host), 0))
            last[operator(host)] = time
        return min(gaps)

    def flip_llms_txt(self, brand: str) -> None:
        for host in (f"{brand}.example", f"docs.{brand}.example"):
            flag = self.folder / "off" / host
            flag.unlink() if flag.exists() else flag.touch()


@contextmanager
def world(
    page_bytes: int = 100_000, sitemap_urls: int = 0, also_at: str = "", paths: tuple[str, ...] = pages.PATHS
) -> Iterator[World]:
    """`also_at` is a second address and port for the server, and then the one that boards use."""
    with tempfile.TemporaryDirectory(prefix="proofboard-bench-") as scratch:
        folder = Path(scratch)
        for name in ("off", "www", "hosts"):
            (folder / name).mkdir()
        for name, text in _files(page_bytes, sitemap_urls, paths).items():
            (folder / "www" / name).write_text(text)
        server = _SERVER.format(folder=folder, listen=also_at and f"listen {also_at} backlog=4096;")
        with nginx(folder, {"all": server}) as origins:
            yield World(folder, f"http://{also_at}" if also_at else origins["all"])


def crawled(board: Path, *flags: object, command: Path = PROOFBOARD) -> Cost:
    """A crawl counts only if it measured and ranked every brand."""
    cost = run(command, "crawl", "--force", "--board", board, *flags)
    (table,) = json.loads((board / "reports/bench.json").read_text())["rubrics"].values()
    declared = json.loads((board / "evidence/crawl.json").read_text())["markets"][0]["brands"]
    if sum(bool(row["rank"]) and row["coverage"] == 100 for row in table["brands"]) != len(declared):
        raise SystemExit(f"Some brands of {board} were not fully measured.\n{cost.out}")
    return cost


def sampled_pages(board: Path) -> int:
    """How many pages the last crawl's samples hold, under any release."""
    reports = (json.loads(path.read_text()) for path in board.glob("reports/bench/*.json"))
    return sum(len(report["sample"]["pages"]) for report in reports)


def reports_id(board: Path) -> str:
    """Equal for two boards exactly when all their reports are."""
    return run("git", "-C", board, "rev-parse", "HEAD:reports").out


def _files(page_bytes: int, sitemap_urls: int, paths: tuple[str, ...]) -> dict[str, str]:
    rng = random.Random(0)
    home = f"https://{_NAME}.example/"
    source = f"{services.GITHUB}/{_NAME}/{_NAME}"
    readme = pages.prose(rng, 200)
    menu = pages.menu(rng, page_bytes)
    links = {"Homepage": home, "Source": source}
    pypi = {"info": {"name": "b", "summary": "B", "description": readme, "project_urls": links}}
    npm = {"name": "b", "version": "1", "description": "B", "readme": readme, "homepage": home, "repository": source}
    return {
        **{f"{path or 'index'}.html": pages.Page.of_size(path, page_bytes, menu, rng).html() for path in paths},
        **pages.listings(sitemap_urls, paths),
        "pypi.json": json.dumps(pypi).replace('\\"', '"'),
        "npm.json": json.dumps(npm).replace('\\"', '"'),
        "repo.json": json.dumps({"private": False, "description": "B", "size": 900}),
    }
