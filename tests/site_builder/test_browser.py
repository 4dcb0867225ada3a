import json
import os
import re
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from support.boards import Board, cli
from support.debian_docs import nginx
from support.docs_sites import docs_page
from support.manual import blocks
from support.sample_pages import urlset
from support.web import SHELL, Reply, Web

pytestmark = pytest.mark.chromium
expect.set_options(timeout=60_000)  # these tests are not about speed

AXE = Path(os.environ.get("PROOFBOARD_AXE", Path(__file__).parents[2] / "build/npm/node_modules/axe-core/axe.min.js"))
MARKET = "markets/vector-db/"


@pytest.fixture(scope="module")
def browser():
    flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    assert shutil.which("chromium"), "Put Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def visit(browser):
    """Opens a page. A console error, a failed or outside request, or a dialog fails the test at its end."""
    faults, contexts = [], []

    def open_page(url, width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
        page.on("response", lambda answer: answer.status < 400 or faults.append(answer.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="module")
def wide(tmp_path_factory, bare_environment, build):
    """200 brands in five markets, one of them renamed, behind nginx under /demo/ as the manual sets it up."""
    web, root, www = Web(), tmp_path_factory.mktemp("wide"), tmp_path_factory.mktemp("www")
    cli("init", root)
    board, brands = Board(root, web), [web.brand(f"b{n}") for n in range(200)]
    for n in range(0, 200, 3):
        del web.pages[f"https://b{n}.example/llms.txt"]
    brands[1]["name"], brands[2]["name"], brands[45]["name"] = "Émile", "Ironmoat", "Oldname"
    web.pages["https://b2.example/"] = Reply("Forbidden", 403)
    web.pages["https://b4.example/"] = SHELL
    markets = [{"id": f"m{n}", "name": f"Market {n}", "brands": brands[40 * n : 40 * n + 40]} for n in range(5)]
    settings = {"markets": markets, "also": ["visibility"], "url": "https://boards.example/demo/"}
    first = board.configure(**settings).crawl()
    brands[45] |= {"id": "fresh", "name": "Freshname", "was": ["b45"]}
    board.configure(**settings).crawl("--brand", "fresh")
    web.stop()
    (www / "demo").mkdir()
    (root / "site").symlink_to(www / "demo")
    site = build(board)
    with nginx(www, {"boards": blocks("site.md", "nginx")[0].replace("/var/www/boards", str(www))}) as origins:
        site.url, site.first = f"{origins['boards']}/demo/", first[:12]
        yield site


def violations(page):
    assert AXE.is_file(), "Run `make test-browser`, which installs axe-core."
    page.add_script_tag(path=AXE)
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
    # The theme hides what overflows, so the page's own width would not show it.
    spill = sum(page.locator(".pb").evaluate_all("(all) => all.map((one) => one.scrollWidth - one.clientWidth)"))
    return [(one["id"], one["nodes"][0]["html"]) for one in found] + [("overflow", spill)] * bool(spill)


def kinds_of_page(site):
    permanent = site.files(f"{MARKET}brands/acme/at/*/standard/index.html")[0].parent
    crawls = [site.board.json("diff")["to"][:12]]
    crawls += [
        point["commit"][:12] for point in site.board.json("history", "acme")["history"] if point["kind"] == "bridge"
    ]
    under = (
        "",
        "matrix/",
        "rubrics/access-readability/",
        "rubrics/agentready/",
        "brands/driftmark/",
        "brands/ironmoat/",
        "brands/newt-vector/",
    )
    return [
        *("", "changes/", "method/", "method/rubrics/access-readability/", "method/checks/llms-txt-present/"),
        *("method/rubrics/standard/v3/", "brands/", "leaderboards/", "editions/first-report/"),
        *("quickstart/", "data/", "bot/", f"{MARKET}brands/acme/evidence/", f"{MARKET}brands/acme/rubrics/agentready/"),
        *(MARKET + path for path in under),
        *(f"changes/{commit}/" for commit in crawls),
        f"{permanent.relative_to(site.root)}/",
    ]


def names(page):
    return page.locator("#leaderboard tbody tr:visible th a").all_inner_texts()


@pytest.mark.parametrize("host", ["serve", "static root", "static sub-path", "no JavaScript"])
def test_two_clicks_lead_from_the_leaderboard_to_the_bytes(demo, serving, visit, host):
    if host == "static sub-path":
        url = serving(demo.root.parent).url + "site/"
    else:
        url = serving(demo.root if host == "static root" else demo.board).url
    page = visit(url + MARKET, java_script_enabled=host != "no JavaScript")
    page.locator("#leaderboard").get_by_role("link", name="Acme", exact=True).click()
    expect(page.locator(".pb-chart > svg")).to_be_visible()
    page.locator("#reach-admitted .pb-exhibit a").first.click()
    cited = demo.board.checks("acme")["reach-admitted"]["evidence"][0]
    expect(page.locator(":target")).to_contain_text(cited["sha256"])
    expect(page.locator(":target mark", has_text=cited["text"]).first).to_be_visible()


def test_it_sorts_filters_and_switches_rubric_by_keyboard(demo, serving, visit):
    page = visit(serving(demo.board).url + MARKET)
    ranked = [brand for brand in demo.board.brands().values() if brand["rank"]]
    assert names(page) == [brand["name"] for brand in ranked]
    page.get_by_role("button", name="Brand").press("Enter")
    assert names(page) == sorted(brand["name"] for brand in ranked)
    for _ in range(2):
        page.get_by_role("button", name=re.compile(r"^Score\b")).press("Space")
    assert names(page) == [brand["name"] for brand in sorted(ranked, key=lambda brand: brand["scores"]["overall"])]
    expect(page.locator("th[aria-sort=ascending]")).to_have_text("Score")
    for _ in range(2):
        page.get_by_role("button", name="Reach").press("Enter")
    assert names(page) == [brand["name"] for brand in sorted(ranked, key=lambda brand: brand["reach"])]
    page.get_by_role("searchbox", name="Filter brands").press_sequentially("LOOM")
    assert names(page) == ["Brightloom"]
    page.get_by_role("link", name="Access and readability", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Readability")).to_be_visible()


@pytest.mark.parametrize("width", [360, 1280])
def test_intervals_are_drawn_under_their_scale_and_the_band_follows_a_row(sampled, serving, visit, width):
    page = visit(f"{serving(sampled.board).url}markets/close/", width)
    ticks = page.locator(".pb-ruler:visible > span")
    start = float(ticks.first.inner_text())
    left, right = (box["x"] + box["width"] / 2 for box in (ticks.first.bounding_box(), ticks.last.bounding_box()))
    for brand in sampled.board.brands("--market", "close").values():
        box = page.locator(f"#brand-{brand['id']} .pb-ends").bounding_box()
        drawn = [start + (100 - start) * (x - left) / (right - left) for x in (box["x"], box["x"] + box["width"])]
        assert drawn == pytest.approx(brand["intervals"]["overall"], abs=0.6)
    assert violations(page) == []
    page.locator("#brand-poor .pb-plot").hover()
    low = "(node) => node.style.getPropertyValue('--low')"
    assert page.locator("#leaderboard").evaluate(low) == page.locator("#brand-poor .pb-ends").evaluate(low)


def test_compare_names_a_winner_only_where_intervals_part_and_find_gives_the_range(sampled, serving, visit):
    url = serving(sampled.board).url
    page = visit(f"{url}compare/?brands=close/acme,close/bolt,close/poor", 360)
    expect(page.locator("#outcome")).to_have_text("Too close to call: the intervals of <i>Acme</i> and bolt overlap.")
    for words in ("95% interval", "2 (1–2) of 3", "Tokens a page (an estimate)"):
        expect(page.locator(".pb-compared").first).to_contain_text(words)
    assert violations(page) == []
    page.goto(f"{url}compare/?brands=close/poor,close/bolt")
    expect(page.locator("#outcome")).to_have_text("bolt is ahead: its interval overlaps no other.")
    page.get_by_role("combobox", name="Find a brand").fill("bolt")
    expect(page.get_by_role("option")).to_contain_text("rank 2 (1–2) in")


def test_ages_follow_the_readers_clock(six, serving, visit):
    page = visit(serving(six.board).url)
    page.clock.set_fixed_time("2026-01-18T12:00:00Z")
    page.reload()
    expect(page.locator("[data-age]").first).to_have_text("10 days old")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (1024, "dark"), (360, "light"), (360, "dark")])
def test_every_kind_of_page_fits_and_has_no_violation(demo, serving, visit, width, scheme):
    url, found = serving(demo.board).url, {}
    page = visit(url, width, color_scheme=scheme, reduced_motion="reduce")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate" if scheme == "dark" else "default")
    for path in kinds_of_page(demo):
        page.goto(url + path)
        page.evaluate("document.querySelectorAll('details').forEach((one, n) => one.open ||= n < 3)")
        found[path] = violations(page)
    assert {path: problems for path, problems in found.items() if problems} == {}


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [360, 1024, 1280])
def test_a_visitor_finds_and_compares_brands_by_keyboard(wide, visit, width, scheme):
    page = visit(wide.url + "method/", width, color_scheme=scheme, reduced_motion="reduce")
    find = page.get_by_role("combobox", name="Find a brand")
    find.press_sequentially("b19")
    expect(page.get_by_role("option")).to_have_count(8)
    assert violations(page) == []
    find.press("ArrowDown")
    find.press("Enter")
    expect(page.locator("h1")).to_have_text("b190")
    page.locator(".pb").get_by_role("link", name="Compare").press("Enter")
    for name in ("b192", "emile"):
        page.get_by_role("combobox", name="Add a brand").fill(name)
        page.keyboard.press("Enter")
    expect(page.locator("#differences thead th")).to_have_text(["b190", "b192", "Émile"])
    assert page.url == f"{wide.url}compare/?brands=m4/b190,m4/b192,m0/b1&rubric=aeo"
    title = wide.board.checks("b1")["llms-txt-present"]["title"]
    cells = page.locator("#differences tr", has_text=title).locator("td")
    expect(cells).to_have_text(["✓pass", "✕fail28.6 points at stake", "✓pass"])
    expect(page.locator("section").last).to_have_id("same")
    assert violations(page) == []


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ironmoat", "Ironmoat"),
        ("oldname", "Freshname"),
        ("https://docs.b77.example/guide", "b77"),
        ("b45", "Freshname"),
    ],
)
def test_a_former_name_a_domain_or_an_unranked_brand_is_found(wide, visit, typed, name):
    page = visit(f"{wide.url}markets/m3/brands/b120/evidence/")
    page.get_by_role("combobox", name="Find a brand").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)


def test_finding_stays_correct_among_10_000_brands(wide, visit):
    markets = json.loads(wide.read("brands/index.json"))
    markets[0]["brands"] += [
        [[f"x{n}", f"Emile's rival {n}", f"x{n}.example", *[[]] * 4], n, []] for n in range(10_000)
    ]
    page = visit(wide.url)
    page.route("**/brands/index.json", lambda route: route.fulfill(json=markets[::-1]))
    page.get_by_role("combobox", name="Find a brand").fill("emile")
    expect(page.get_by_role("option").first).to_contain_text("Émile")
    expect(page.get_by_role("search", name="Brands")).to_contain_text("9993 more")


def test_without_javascript_the_list_from_a_to_z_leads_to_a_brand(wide, visit):
    page = visit(wide.url, java_script_enabled=False)
    page.get_by_role("navigation", name="Tabs").get_by_role("link", name="Brands").click()
    page.get_by_role("link", name="O", exact=True).click()
    page.get_by_role("link", name="Oldname").click()
    expect(page.locator("h1")).to_have_text("Freshname")


def test_a_filter_finds_any_brand_and_survives_back_and_a_change_of_rubric(wide, visit):
    page = visit(f"{wide.url}markets/m0/")
    shown, box = page.locator("[data-name]:visible a"), page.get_by_role("searchbox", name="Filter brands")
    for typed, name in (("ironmoat", "Ironmoat"), ("b7.example", "b7"), ("emile", "Émile")):
        box.fill(typed)
        expect(shown).to_have_text([name])
    shown.click()
    page.go_back()
    expect(shown).to_have_text(["Émile"])
    page.get_by_role("navigation", name="Rubric").get_by_role("link").last.click()
    expect(page).to_have_url(re.compile("rubrics/visibility/"))
    expect(shown).to_have_text(["Émile"])


def test_brands_ticked_on_a_leaderboard_are_compared(wide, visit):
    page = visit(f"{wide.url}markets/m0/rubrics/visibility/")
    for name in ("b4", "b5", "b6", "b7"):
        page.get_by_role("checkbox", name=f"Compare {name}", exact=True).check()
    expect(page.get_by_role("checkbox", name="Compare b8")).to_be_disabled()
    page.get_by_role("link", name="Compare 4 brands").click()
    page.locator("#differences .pb-fail").first.click()
    expect(page).to_have_url(re.compile("/brands/b4/rubrics/visibility/#"))
    expect(page.locator(":target")).to_contain_text("Fix:")


def test_a_renamed_brands_old_links_still_answer(wide, visit):
    old = f"{wide.url}markets/m1/brands/b45/"
    page = visit(f"{old}#history")
    expect(page).to_have_url(f"{wide.url}markets/m1/brands/fresh/#history")
    page.goto(f"{old}at/{wide.first}/aeo/")
    expect(page.locator("h1")).to_contain_text("Oldname on")
    assert "Freshname" in page.request.get(f"{old}badge.svg").text()
    assert page.request.get(f"{old}feed.xml").headers["content-type"].startswith("application/atom+xml")
    page.goto(f"{wide.url}compare/?brands=m1/b45,m1/b46")
    expect(page.locator("#same thead th")).to_have_text(["Freshname", "b46"])


def test_the_manuals_nginx_settings_give_the_right_types_and_404s(wide, visit):
    request = visit(wide.url).request
    assert request.get(f"{wide.url}method/index.md").headers["content-type"] == "text/markdown; charset=utf-8"
    assert request.get(f"{wide.url}data/scores.csv").headers["content-type"] == "text/csv; charset=utf-8"
    for path in ("markets/", "nothing/", "nothing.md"):
        answer = request.get(wide.url + path)
        assert answer.status == 404 and "There is no page here" in answer.text()


def test_the_matrix_keeps_its_check_names_in_view(wide, visit):
    page = visit(f"{wide.url}markets/m0/matrix/")
    page.locator("#matrix tbody tr").last.scroll_into_view_if_needed()
    expect(page.locator("#matrix tbody tr").first).not_to_be_in_viewport()
    expect(page.locator("#matrix thead a").first).to_be_in_viewport()


def test_a_badges_snippet_is_copied(wide, visit):
    page = visit(f"{wide.url}markets/m0/brands/b5/", permissions=["clipboard-read", "clipboard-write"])
    page.locator("pre:has(.language-html)").get_by_role("button", name="Copy", exact=True).click()
    assert page.evaluate("navigator.clipboard.readText()") == page.locator(".language-html").inner_text()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_set_under_root_apply(small, build, serving, visit, scheme):
    small.write("mkdocs.yml", (small.root / "mkdocs.yml").read_text() + "extra_css: [own.css]\n")
    small.write("docs/own.css", ":root { --md-primary-fg-color: rgb(90, 0, 90); --pb-bar: rgb(200, 0, 0); }")
    page = visit(serving(build(small).board).url, color_scheme=scheme)
    expect(page.locator(".md-header")).to_have_css("background-color", "rgb(90, 0, 90)")
    expect(page.locator(".pb-bar span").first).to_have_css("background-color", "rgb(200, 0, 0)")


def test_hostile_text_runs_nothing(hostile, serving, visit):
    url = serving(hostile.board).url
    page = visit(url, 360)
    for path in ("markets/tools/", "markets/tools/brands/acme/evidence/", "markets/tools/brands/acme/"):
        page.goto(url + path)
    expect(page.locator("h1")).to_have_text(f"=1+1 {hostile.planted}")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.goto(f"{url}compare/?brands=tools/acme,tools/plain")
    page.get_by_role("combobox", name="Find a brand").fill("acme")
    for place in (page.get_by_role("option"), page.locator("#same thead th").first):
        expect(place).to_contain_text(hostile.planted)


@pytest.fixture(scope="module")
def named(tmp_path_factory, bare_environment, build):
    """Brands with awkward names, tags, and one or eight shells among ten pages."""
    web, root = Web(), tmp_path_factory.mktemp("named")
    cli("init", root)
    called = ["O’Reilly", "Node.js", "Weights & Biases", "Łódź Labs", "Streamly", "Data Mesh", "W" * 40, "文档" * 20]
    brands = [web.brand(f"b{n}") | {"name": name} for n, name in enumerate(called)]
    brands[1] |= {"aliases": ["Iojs"], "tags": ["Runtimes", "Open source"]}
    brands[4]["tags"] = ["open source"]
    for id, shells in (("few", 1), ("many", 8)):
        docs = f"https://docs.{id}.example/"
        brands.append(web.brand(id, docs=True))
        web.pages[f"{docs}sitemap.xml"] = urlset(*(f"{docs}guide-{n}" for n in range(8)))
        web.pages |= {f"{docs}guide-{n}": SHELL if n < shells else docs_page(n, sentences=30) for n in range(8)}
    board = Board(root, web).configure(*brands, web.brand("bare") | {"name": "bare.example"}, rubric="standard")
    board.crawl()
    web.stop()
    return build(board)


def test_names_are_found_as_people_type_them(named, serving, visit):
    page = visit(f"{serving(named.board).url}markets/tools/")
    typed = {"O'Reilly": "O’Reilly", "node js": "Node.js", "weights and biases": "Weights & Biases"}
    for text, name in (typed | {"lodz": "Łódź Labs", "iojs": "Node.js", "am": "Streamly"}).items():
        page.get_by_role("combobox", name="Find a brand").fill(text)
        expect(page.get_by_role("listbox").locator("b")).to_have_text([name])
        page.get_by_role("searchbox", name="Filter brands").fill(text)
        assert names(page) == [name]


def test_a_leaderboard_filters_by_tag_and_a_scorecard_leads_there(named, serving, visit):
    page = visit(f"{serving(named.board).url}markets/tools/brands/b4/", 360)
    page.get_by_role("link", name="open source").click()
    expect(page.locator(".pb-filter output")).to_have_text("2 of 11")
    assert sorted(names(page)) == ["Node.js", "Streamly"] and violations(page) == []
    page.get_by_role("combobox", name="Tag").select_option("Runtimes")
    page.reload()
    assert names(page) == ["Node.js"]


def test_compare_shows_shares_and_back_keeps_the_ticks_and_the_button(named, serving, visit):
    page = visit(f"{serving(named.board).url}markets/tools/")
    for name in ("few", "many"):
        page.get_by_role("checkbox", name=f"Compare {name}", exact=True).check()
    page.get_by_role("link", name="Compare 2 brands").click()
    first = page.locator("#differences tbody tr").first
    expect(first).to_contain_text("readable without JavaScript")
    expect(first.locator("small")).to_have_text([re.compile(r"earns 8\d%, .* at stake"), re.compile(r"earns \d+%")])
    page.go_back()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)
    expect(page.get_by_role("link", name="Compare 2 brands")).to_be_visible()


@pytest.mark.parametrize("brand", ["b6", "b7", "b0"])
def test_a_long_or_wide_name_ends_before_the_badges_score(named, serving, visit, brand):
    page = visit(f"{serving(named.board).url}markets/tools/brands/{brand}/")
    page.set_content(named.read(f"markets/tools/brands/{brand}/badge.svg"))
    score = page.locator("rect").last.bounding_box()
    for box in (page.locator("text").nth(place).bounding_box() for place in (0, 1)):
        assert box["x"] + box["width"] < score["x"]


def test_two_clicks_lead_from_a_dropped_score_to_the_line_that_caused_it(board, web, build, serving, visit):
    """A year of weekly crawls of 200 brands. One brand drops in the autumn, amid other changes."""
    brands = [web.brand(f"b{n}") for n in range(200)]
    board.configure(*brands, crawl={"freshness_days": 1000})
    for week in range(53):
        changed = f"b{week + 100}"
        del web.pages[f"https://{changed}.example/llms.txt"]
        if week == 40:
            web.pages["https://b7.example/robots.txt"] += (
                "User-agent: CCBot\nDisallow: /x\nUser-agent: GPTBot\nDisallow: /\n"
            )
        day = date(2025, 12, 1) + timedelta(weeks=week)
        board.crawl_on(day, **({"force": True, "brands": [changed, "b7"]} if week else {}))
    page = visit(f"{serving(build(board).board).url}markets/tools/")
    page.locator("#leaderboard").get_by_role("link", name="b7", exact=True).click()
    expect(page.locator("#last-change")).to_be_in_viewport()
    page.locator("#last-change").get_by_role("link", name="The lines that changed").click()
    expect(page.locator(":target mark")).to_have_text(["User-agent: GPTBot", "Disallow: /"])
    expect(page.locator(":target mark").last).to_be_in_viewport()
