"""Real docs are deployed with several changes at once, amid the noise of a build, and each change is explained."""

import os
import random
import re
from dataclasses import dataclass

import pytest

from support.debian_docs import ROOTS
from support.docs_sites import menu
from support.recorded import DOCS, HOME
from support.sample_pages import urlset
from support.web import Reply, page, redirect

pytestmark = pytest.mark.real
SEEDS = int(os.environ.get("PROOFBOARD_DEPLOYS", 5))
ACME = {"id": "acme", "domain": HOME, "docs": DOCS}
ROBOTS = f"{DOCS}robots.txt"
NOINDEX = '<meta data-rh name="robots" content="noindex"/>'
HOUSE = "id: house\nversion: 1\nextends: standard\nchanges: [{version: 1, date: 2026-03-01, note: Ours}]"


@dataclass
class Change:
    check: str
    line: str
    edit: object
    """Takes the site's answers and the page, and changes the answers."""
    cause: str = "site"
    is_by_page: bool = True


def rewrite(pattern, text):
    return lambda site, url: site.update({url: re.sub(pattern, text, site[url], count=1, flags=re.S)})


def answer(reply):
    return lambda site, url: site.update({url: reply(site[url])})


def ask_for_a_login(site, url):
    site[url] = redirect(f"{DOCS}login?next=docs", 302)
    site[f"{DOCS}login?*"] = '<h1>Sign in</h1><form><input name="email"><input type="password"></form>'


def bar_the_page(site, url):
    site[ROBOTS] += f"\nUser-agent: Googlebot\nUser-agent: OAI-SearchBot\nDisallow: /{url.removeprefix(DOCS)}$\n"


def bar_a_vendor(site, url):
    site[ROBOTS] += "\nUser-agent: PerplexityBot\nDisallow: /\n"


LONG_MENU = menu(f"https://other.example/an-entry-{n}" for n in range(2500))
CHANGES = {
    "noindex": Change("reach-indexable", NOINDEX, rewrite("</head>", f"{NOINDEX}</head>")),
    "header": Change(
        "reach-indexable", "nosnippet", answer(lambda body: Reply(body, headers={"X-Robots-Tag": "nosnippet"}))
    ),
    "gone": Change("reach-delivered", "[status 404]", answer(lambda _: Reply("Not found", 404))),
    "refused": Change("reach-delivered", "[status 403]", answer(lambda _: Reply("Forbidden", 403)), "coverage"),
    "login": Change("reach-delivered", "login?next", ask_for_a_login),
    "shell": Change("reach-readable", '<div id="app">', rewrite("<body.*</body>", '<body><div id="app"></div></body>')),
    "menu": Change("reach-window", "an-entry-0", rewrite("(<body[^>]*>)", rf"\1{LONG_MENU}")),
    "barred": Change("reach-admitted", "User-agent: OAI-SearchBot", bar_the_page),
    "vendor": Change("reach-admitted", "User-agent: PerplexityBot", bar_a_vendor, is_by_page=False),
    "unlinked": Change(
        "home-links-docs", f'href="{DOCS}"', lambda site, _: site.update({HOME: page(HOME)}), is_by_page=False
    ),
}


def build(name, chance):
    """The site's files with new asset hashes, nonces and dates, and its lists in a new order."""
    files = [
        file for file in sorted(ROOTS[name].rglob("*.html")) if "/_" not in str(file.relative_to(ROOTS[name].parent))
    ]
    site = {}
    for file in files:
        version = chance.randbytes(4).hex()
        html = re.sub(r'\.(js|css)"', rf'.{version}.\1"', file.read_text())
        html = html.replace("<script", f'<script nonce="{chance.randbytes(8).hex()}"')
        footer = f"<footer>Last updated on 2026-03-{chance.randint(10, 28)}</footer></body>"
        site[DOCS + str(file.relative_to(ROOTS[name])).removesuffix("index.html")] = html.replace("</body>", footer)
    groups = [f"User-agent: {bot}\nDisallow: /\n" for bot in ("GPTBot", "CCBot", "Bytespider")]
    listed = chance.sample(sorted(site), len(site))
    site |= {f"{url}index.html": redirect(url) for url in listed if url.endswith("/")}
    site[f"{DOCS}sitemap.xml"] = urlset(*listed)
    site[ROBOTS] = "\n".join(chance.sample(groups, 3))
    site[HOME] = page(HOME, f'<a href="{DOCS}">Docs</a>')
    return site


def sound_pages(board):
    return {one["url"] for one in board.brands()["acme"]["pages"] if one["credit"] == one["weight"] == 1}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_change_of_a_deploy_gets_its_check_its_line_and_its_points(board, web, tmp_path, seed):
    chance = random.Random(seed)
    name = ("flask", "requests", "mkdocs")[seed % 3]
    method = ({"sample_seed": "other"}, {}, {"rubric": "house"}, {})[seed % 4]
    names = chance.sample(sorted(CHANGES), chance.randint(2, 5))
    names = [one for one in names if one != "barred" or "vendor" not in names]  # one check would have both

    def deploy(label, changes, **settings):
        web.pages = build(name, chance)
        for one, url in changes.items():
            CHANGES[one].edit(web.pages, url)
        copy = board.clone(tmp_path / label)
        copy.write("rubrics/house.yml", HOUSE)
        copy.configure(ACME, **{"rubric": "standard"} | settings).crawl()
        return copy

    web.pages = build(name, chance)
    start = board.configure(ACME, rubric="standard").crawl()
    before = board.brands()["acme"]
    quiet = deploy("quiet", {}, **method)
    assert [change for change in quiet.json("diff", start)["changes"] if change["site_points"]] == []
    changes = dict(
        zip(names, chance.sample(sorted(sound_pages(board) & sound_pages(quiet) - {DOCS}), len(names)), strict=True)
    )
    deployed = deploy("all", changes, **method)
    [explained] = deployed.json("diff", start)["changes"]
    assert round(sum(part["points"] for part in explained["causes"]), 1) == round(
        explained["after"] - before["scores"]["overall"], 1
    )

    left = {"vendor": 0.75 if "vendor" in names else 1, "reach": deployed.brands()["acme"]["reach"] / before["reach"]}
    for one, url in changes.items():
        change = CHANGES[one]
        [part] = [
            part for part in explained["causes"] if (part["check"], part["cause"]) == (change.check, change.cause)
        ]
        assert any(change.line in line["text"] for lines in part["evidence"] for line in lines["lines"]), one
        own = part["points"]
        if change.is_by_page:
            own = next(shown["points"] for shown in part["pages"] if shown["url"] == url)
        if one == "menu":
            own += sum(
                part["points"]
                for part in explained["causes"]
                if (part["check"], part["cause"]) == ("docs-lean", "site")
            )
        alone = deploy(one, {one: url}).brands()["acme"]["scores"]["overall"] - before["scores"]["overall"]
        # Where changes overlap, the earlier stage keeps its points, and reach comes before ease.
        share = 1 if one == "vendor" else left["reach"] if one == "unlinked" else left["vendor"]
        assert own == pytest.approx(alone * share, abs=1), one
