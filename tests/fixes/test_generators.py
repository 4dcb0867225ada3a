"""Recognising generators, and their recipes. Those marked `validity` are applied to real projects and rebuilt."""

import re
import subprocess

import pytest
import yaml

from proofboard.checks.library import CHECKS
from proofboard.reports.actions.generators import generators
from support.boards import COMMAND, Board, cli
from support.build_folders import docs_files, heavy_menu, prose, write_site

SITE = "https://docs.example/"
FIVE = ["mkdocs-material", "sphinx", "docusaurus", "vitepress", "starlight"]
NO_SIDEBAR = 'presets: [["classic", { blog: false, docs: { sidebarPath: false } }]],'
HIDE_SIDEBAR = "transformPageData(page) { Object.assign(page.frontmatter, { sidebar: false, next: false }); },"
CLIENT_ONLY_LAYOUT = """
import DefaultTheme from "vitepress/theme";
import { h, resolveComponent } from "vue";

const InBrowser = () => h(resolveComponent("ClientOnly"), () => h(resolveComponent("Content")));
export default { extends: DefaultTheme, enhanceApp: ({ app }) => app.component("InBrowser", InBrowser) };
"""


def test_every_recipe_names_real_checks_and_outcomes():
    assert {generator.id for generator in generators()} == {*FIVE, "docsify"}

    def known(check):
        return {*CHECKS[check].outcomes, *(["menus"] if check == "reach-window" else [])}

    for recipe in (recipe for generator in generators() for recipe in generator.recipes):
        assert all(set(outcomes) <= known(check) for check, outcomes in recipe.checks.items())
        assert all(edit.instruction for edit in recipe.edits) and recipe.source.startswith("https://")


def test_the_audit_gives_the_generators_fix_with_the_sites_address(tmp_path):
    base = f"{SITE}v2/"
    head = (
        '<meta name="generator" content="mkdocs-1.6.1, mkdocs-material-9.8.3"><script src="/v2/assets/a.js"></script>'
    )
    files = docs_files(base, head=head)
    files["index.html"] = files["index.html"].replace("</main>", '<div class="highlight"><pre>ls</pre></div></main>')
    del files["llms.txt"]
    out = cli("audit", base, "--dir", write_site(tmp_path, files)).out
    assert "Fixes for MkDocs Material" in out and f"site_url: {base}\n" in out and "pygments_lang_class: true" in out
    assert out.count("pip install mkdocs-llmstxt") == 1 and "navigation.prune" not in out


def test_a_recipe_is_said_to_gain_points_only_for_a_check_that_costs_them(tmp_path):
    head = '<meta name="generator" content="mkdocs-material-9.8.3">'
    files = docs_files(SITE, head=head, menu=heavy_menu(8_000))
    del files["llms.txt"]
    out = cli("audit", SITE, "--dir", write_site(tmp_path, files)).out
    lean, llms = (line for line in out.splitlines() if line.startswith(("  For docs-lean", "  For llms")))
    assert re.search(r"docs-lean \([\d.]+ points at stake, about [\d,]+ tokens a page to save\)", lean)
    assert "llms-txt-present (not scored)" in llms and "points" not in llms


def test_a_site_that_only_mentions_a_generator_gets_no_recipe(tmp_path):
    files = docs_files(SITE)
    files["index.html"] = files["index.html"].replace("Step 0", "VitePress, Docusaurus and window.$docsify")
    del files["llms.txt"]
    assert "Fixes for" not in cli("audit", SITE, "--dir", write_site(tmp_path, files)).out


def merged(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: merged(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list):
        configured = [name for item in new if isinstance(item, dict) for name in item]
        return [item for item in old if item not in configured and item not in new] + new
    return new


def apply(recipe, project):
    """Do what a recipe says, as its reader would. Its packages are installed already."""
    root = next(folder for folder in (project, project / "source", project / "docs") if has_config(folder))
    for edit in recipe["edits"]:
        path, text = root / edit["file"], edit["text"].rstrip("\n") + "\n"
        old = path.read_text() if path.exists() else ""
        if edit["how"] == "merge":
            new = yaml.safe_dump(merged(yaml.safe_load(old), yaml.safe_load(text)), sort_keys=False)
        elif edit["how"] == "set":
            old = re.sub(rf"(?m)^ *{re.escape(text.split(':')[0])}: .*,\n", "", old)
            opening = edit["inside"] or re.search(r"export default (defineConfig\()?\{", old)[0]
            new = old.replace(opening, f"{opening}\n{text}", 1)
        else:
            new = {"create": text, "prepend": text + old, "append": old + text}[edit["how"]]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(new)
    if recipe["then"]:
        subprocess.run(recipe["then"], shell=True, cwd=root, check=True)


def has_config(folder):
    names = ("mkdocs.yml", "conf.py", "docusaurus.config.js", ".vitepress", "astro.config.mjs", "_sidebar.md")
    return any((folder / name).exists() for name in names)


def unlink(url, project):
    """The fix for a page that is gone: take the links to it out of the sources."""
    name = re.escape(url.rstrip("/").rpartition("/")[2])
    for path in (project / "docs").rglob("*.md"):
        path.write_text(re.sub(rf"\[([^\[\]]*)\]\([^()]*\b{name}\)", r"\1", path.read_text()))


def statuses(shown):
    return {check["id"]: check["status"] for check in shown["checks"]}


def score(shown):
    return shown["scores"]["overall"]


def audit_build(name, project):
    from validity.generators import build

    return cli("audit", SITE, "--dir", build(name, project), "--json").json


def apply_for_a_gain(recipe, name, project, before):
    apply(recipe, project)
    after = audit_build(name, project)
    print(f"{name}: {score(before)} to {score(after)}, {after['groups']}, by: {recipe['summary'][:50]}")
    assert score(after) > score(before)
    return after


@pytest.mark.validity
@pytest.mark.parametrize(
    ("name", "file", "how", "text", "first_page"),
    [
        ("mkdocs-material", "mkdocs.yml", "append", "nav: [index.md]", "docs/index.md"),
        ("sphinx", "conf.py", "append", "", "source/index.rst"),
        ("docusaurus", "docusaurus.config.js", "set", NO_SIDEBAR, "docs/index.md"),
        ("vitepress", ".vitepress/config.mts", "set", HIDE_SIDEBAR, "docs/index.md"),
    ],
)
def test_llms_txt_gains_points_where_no_menu_leads_to_the_pages(name, file, how, text, first_page, tmp_path):
    from validity.generators import new_project

    project = new_project(name, tmp_path, url=SITE, pages=8)
    apply({"edits": [{"file": file, "how": how, "text": text, "inside": None}], "then": None}, project)
    (project / first_page).write_text(f"Acme\n====\n\n{prose('Acme')}\n")
    before = audit_build(name, project)
    (recipe,) = next(one["recipes"] for one in before["checks"] if one["id"] == "docs-linked")
    assert statuses(apply_for_a_gain(recipe, name, project, before))["docs-linked"] == "pass"


@pytest.mark.validity
@pytest.mark.parametrize("name", [*FIVE, "docsify"])
def test_following_actions_alone_fixes_the_default_site(name, tmp_path):
    from validity.generators import build, new_project

    project, board = new_project(name, tmp_path / "project", url=None), Board(tmp_path / "board")
    before = cli("audit", SITE, "--dir", build(name, project), "--save", board.root, "--json").json
    specs = [board.json("actions", action["id"]) for action in board.json("actions")["actions"]]
    scored = {recipe["summary"]: recipe for spec in specs for recipe in spec["recipes"]}
    offered = {recipe["summary"]: recipe for check in before["checks"] for recipe in check["recipes"]}
    for recipe in (recipe for summary, recipe in offered.items() if summary not in scored):
        apply(recipe, project)
    for spec in (spec for spec in specs if spec["check"] == "reach-delivered"):
        for page in spec["untrusted"]["pages"]:
            unlink(page["url"], project)
    after = audit_build(name, project)
    print(f"{name}: {score(before)} at first. The unscored recipes take ease from {before['ease']} to {after['ease']}")
    assert after["ease"] == pytest.approx(before["ease"], abs=5)
    for recipe in scored.values():
        after = apply_for_a_gain(recipe, name, project, after)
    # A shorter menu gains points, but the menu or a page may still be too long to pass.
    promised = {check["id"] for check in before["checks"] if check["recipes"]} - {"docs-lean", "reach-window"}
    if name == "docsify":
        assert "copy_only" in [page["result"] for page in after["pages"]] and after["reach"] > 40 > before["reach"]
        promised.remove("reach-readable")
    else:
        assert after["scores"]["overall"] >= 90
    assert promised and {check: statuses(after)[check] for check in promised} == dict.fromkeys(promised, "pass")


@pytest.mark.validity
@pytest.mark.parametrize(
    ("name", "file", "old", "new", "check"),
    [
        ("mkdocs-material", "docs/index.md", "\n", "\n\n```js\nstart()\n```\n\n", "code-language-tags"),
        ("sphinx", "source/index.rst", None, "Acme\n====\n\nTo start::\n\n    start()\n", "code-language-tags"),
        ("docusaurus", "docusaurus.config.js", "{\n", "{\n  noIndex: true,\n", "reach-indexable"),
    ],
)
def test_a_recipe_that_the_default_site_does_not_need_works_too(name, file, old, new, check, tmp_path):
    from validity.generators import build, new_project

    project = new_project(name, tmp_path, url=SITE, pages=2)
    (project / file).write_text((project / file).read_text().replace(old, new, 1) if old else new)
    before = cli("audit", SITE, "--dir", build(name, project), "--json").json
    (recipe,) = next(one["recipes"] for one in before["checks"] if one["id"] == check)
    apply(recipe, project)
    assert statuses(cli("audit", SITE, "--dir", build(name, project), "--json").json)[check] == "pass"


@pytest.mark.validity
def test_one_command_fails_a_vitepress_project_whose_page_became_a_shell(tmp_path):
    from validity.generators import build, new_project

    project = new_project("vitepress", tmp_path / "project", pages=12)
    dist = build("vitepress", project)
    (tmp_path / "baseline.json").write_text(cli("audit", SITE, "--dir", dist, "--pages", "all", "--json").out)
    page = project / "docs/api/Debug.md"
    write_site(project, {"docs/.vitepress/theme/index.js": CLIENT_ONLY_LAYOUT})
    page.write_text(f"---\nlayout: InBrowser\n---\n{page.read_text()}")
    command = [*COMMAND, "audit", SITE, "--dir", build("vitepress", project), "--baseline", tmp_path / "baseline.json"]
    done = subprocess.run(command, capture_output=True, text=True)
    url = SITE + page.relative_to(project / "docs").with_suffix(".html").as_posix()
    assert done.returncode == 1 and f"{url} (reach-readable) went from read (100%) to shell (0%)" in done.stderr
