"""The installed wheel ranks six real documentation sites, with recorded robots.txt, llms.txt and API answers.

The recordings come from other sites and packages, so the scores say nothing about these projects. The expected
verdicts are model-labelled, by reading each one against the stored bytes.
"""

import json
import subprocess
from collections import defaultdict
from importlib.metadata import version
from itertools import pairwise

import pytest
import yaml

from proofboard.evidence.records import services, urls
from support.boards import git
from support.debian_docs import nginx, site

pytestmark = pytest.mark.real

BRANDS = [
    {"id": "flask", "domain": "flask.palletsprojects.com", "packages": ["pypi:Flask"], "repo": "pallets/flask"},
    {"id": "requests", "domain": "requests.example", "packages": ["pypi:yiban"], "repo": "hub4j-test-org/test-readme"},
    {"id": "mkdocs", "domain": "mkdocs.example", "packages": ["pypi:mkdocstrings", "npm:base62"], "repo": "atom/atom"},
    {"id": "sqlite", "domain": "sqlite.example", "docs": "sqlite.example/docs.html", "packages": ["npm:react"]},
    {"id": "git", "domain": "git.example", "packages": ["pypi:no-such-package"], "repo": "github/hub"},
    {
        "id": "postgresql",
        "domain": "postgresql.example",
        "packages": ["pypi:easybuild-easyconfigs"],
        "repo": "gone/gone",
    },
]
DELAY = 0.05
# Every check of `aeo` that does not pass, with its outcome.
EXPECTED = {
    "flask": {"llms-full-present": "fail absent"},
    "mkdocs": {"llms-txt-links-resolve": "not_measured no_links", "llms-full-present": "fail absent"},
    "requests": {
        "llms-txt-links-resolve": "not_measured no_links",
        "llms-full-present": "fail absent",
        "package-description": "fail empty",
        "package-homepage-linked": "not_measured out_of_scope",
        "package-readme": "fail too_short",
    },
    "sqlite": {
        "llms-txt-present": "fail absent",
        "llms-txt-structured": "not_measured no_llms_txt",
        "llms-txt-links-resolve": "not_measured no_llms_txt",
        "llms-full-present": "fail absent",
        "package-homepage-linked": "not_measured out_of_scope",
        "package-readme": "not_measured not_shown",
        "github-repo-resolves": "not_measured no_repo",
        "github-readme-present": "not_measured no_repo",
        "github-description-present": "not_measured no_repo",
    },
    "postgresql": {
        "llms-txt-links-resolve": "not_measured no_links",
        "llms-full-present": "fail absent",
        "package-repository-linked": "fail no_link",
        "package-homepage-linked": "not_measured out_of_scope",
        "github-repo-resolves": "fail absent",
        "github-readme-present": "not_measured no_public_repo",
        "github-description-present": "not_measured no_public_repo",
    },
    "git": {
        "llms-txt-present": "fail html",
        "llms-txt-structured": "not_measured no_llms_txt",
        "llms-txt-links-resolve": "not_measured no_llms_txt",
        "llms-full-present": "fail absent",
        "package-published": "fail absent",
        "package-description": "not_measured no_package",
        "package-repository-linked": "not_measured no_package",
        "package-homepage-linked": "not_measured no_package",
        "package-readme": "not_measured no_package",
        "github-readme-present": "fail absent",
    },
}


def answers(routes):
    return (
        "".join(
            f"location = {path} {{ types {{}} default_type application/json; alias {file}; }}"
            for path, file in routes.items()
        )
        + "location / { return 404; }"
    )


def servers(corpus):
    robots, llms = corpus / "robots", corpus / "llms-txt/sites"
    repos = {
        "pallets/flask": "jenkins",
        "hub4j-test-org/test-readme": "test-readme",
        "atom/atom": "atom",
        "github/hub": "hub",
    }
    pypi = {"flask": "flask", "yiban": "yiban-0.1.2.32", "mkdocstrings": "mkdocstrings"}
    pypi["easybuild-easyconfigs"] = "easybuild-easyconfigs"
    return {
        "flask": site(
            "flask", robots=robots / "protego-2019/developer.mozilla.org.txt", llms=llms / "other--hono.dev.txt"
        ),
        "requests": site("requests", robots=robots / "odd/cr-only--cdbaby.com.txt", llms=llms / "other--nuxt.com.txt"),
        "mkdocs": site(
            "mkdocs", robots=robots / "protego-2019/en.wikipedia.org.txt", llms=llms / "docusaurus--juno.build.txt"
        ),
        "sqlite": site("sqlite"),
        "git": site("git", robots=robots / "odd/html--groupme.com.txt", llms=corpus / "spa-shells/www.remita.net.html"),
        "postgresql": site(
            "postgresql", robots=robots / "odd/bom--www.aao.org.txt", llms=llms / "aioseo--bergholt.net.txt"
        ),
        "pypi": answers({f"/pypi/{name}/json": corpus / f"pypi/{file}.json" for name, file in pypi.items()}),
        "npm": answers({"/base62": corpus / "npm/base62.json", "/react": corpus / "npm/react_fresh.json"}),
        "github-api": answers(
            {f"/repos/{name}": corpus / f"github/{file}.json" for name, file in repos.items()}
            | {f"/repos/{name}/readme": corpus / "github/readme.json" for name in list(repos)[:3]}
        ),
        "github": f"location = /robots.txt {{ alias {robots}/protego-2019/trello.com.txt; }}"
        "location /gone/ { return 404; } location / { default_type text/html; return 200 '<html>A repository'; }",
    }


@pytest.fixture(scope="module")
def crawled(tmp_path_factory, corpus, installed):
    folder = tmp_path_factory.mktemp("real")
    board = folder / "board"
    subprocess.run([installed, "init", board], cwd=folder, check=True)
    with nginx(folder, servers(corpus)) as origins:
        routes = {f"https://{brand['domain']}": origins.pop(brand["id"]) for brand in BRANDS} | origins
        config = {
            "title": "Debian's documentation, with recorded answers from elsewhere",
            "url": "https://boards.example/real/",
            "also": ["aeo"],
            "markets": [{"id": "docs", "brands": [{"docs": brand["domain"]} | brand for brand in BRANDS]}],
            "crawl": {"delay": DELAY},
            "network": {"routes": routes | {"*": origins["npm"]}},
        }
        (board / "proofboard.yml").write_text(yaml.safe_dump(config))
        git(folder, "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
        git(board, "remote", "add", "origin", folder / "remote.git")
        subprocess.run([installed, "run", "--push"], cwd=board, check=True)
    return board


def show(installed, board, *flags):
    command = [installed, "show", "--json", *flags]
    return json.loads(subprocess.run(command, cwd=board, capture_output=True, check=True).stdout)


def test_the_default_rubric_reads_a_full_sample_of_each_site_within_the_default_budget(crawled, installed):
    """The seed is the board's own, so any of these sites' few broken links may be drawn."""
    log = (line.split(" ", 4) for line in (crawled.parent / "access.log").read_text().splitlines())
    missing = {f"https://{host}{path}" for _, host, path, status, _ in log if status == "404"}
    for brand in show(installed, crawled)["markets"][0]["brands"]:
        results = {page["url"]: page["result"] for page in brand["pages"]}
        low, high = brand["intervals"]["overall"]
        assert len(results) == 50 or low == high, "A sample is full, or else a census."
        for url, result in results.items():
            assert result in (("dead",) if url in missing else ("read", "cut")), url
        assert brand["rank"] and brand["scores"]["overall"] >= 85, brand["id"]
        assert not [check["id"] for check in brand["checks"] if check["weight"] and check["outcome"] == "budget"]


def test_every_verdict_of_aeo(crawled, installed):
    brands = show(installed, crawled, "--rubric", "aeo")["markets"][0]["brands"]
    found = {
        b["id"]: {c["id"]: f"{c['status']} {c['outcome']}" for c in b["checks"] if c["status"] != "pass"}
        for b in brands
    }
    assert found == EXPECTED
    assert all(brand["rank"] for brand in brands)
    assert "flask" in (crawled / "site/index.html").read_text()


def test_a_fresh_clone_proves_itself_with_no_config(crawled, installed, tmp_path):
    git(tmp_path, "clone", "--quiet", crawled, "clone")
    clone = tmp_path / "clone"
    assert not (clone / "proofboard.yml").exists()
    for brand in BRANDS:
        subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=clone / "evidence" / brand["id"], check=True)
    assert show(installed, clone) == show(installed, crawled)
    for command in ("verify", "reproduce"):
        subprocess.run([installed, command], cwd=clone, check=True)


def test_nginxs_own_log_shows_the_pace_and_the_name(crawled):
    name = f"ProofboardBot/{version('proofboard')} (+https://boards.example/real/bot/)"
    times = defaultdict(list)
    tested = []
    for line in (crawled.parent / "access.log").read_text().splitlines():
        moment, host, _, _, agent = line.split(" ", 4)
        if agent != f'"{name}"':
            assert agent == f'"{name} testing as Claude-User"'
            tested.append(host)
        times[urls.registrable(host)].append(float(moment))
    assert len(tested) == len(set(tested)) == len(BRANDS)
    assert len(times[urls.domain(services.GITHUB)]) > 10
    # nginx logs a request when it ends, so single gaps vary with the size of the answers.
    for moments in times.values():
        gaps = [b - a for a, b in pairwise(moments)]
        assert sum(gaps) >= 0.9 * DELAY * len(gaps)


def test_what_run_pushes_reproduces_in_a_fresh_clone(crawled, installed):
    git(crawled.parent, "clone", "--quiet", "remote.git", "reader")
    command = [installed, "reproduce", "--all", "--json"]
    done = subprocess.run(command, cwd=crawled.parent / "reader", capture_output=True, text=True, check=True)
    (commit,) = json.loads(done.stdout)["commits"]
    assert commit["verdicts"] > 50 * len(BRANDS) and commit["engine_shipped"] and not done.stderr
