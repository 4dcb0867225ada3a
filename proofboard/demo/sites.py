"""What an invented brand's site, docs, packages and repository answer in a given week."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from jinja2 import Environment, PackageLoader, select_autoescape
from markdown_it import MarkdownIt

from proofboard.demo.market import Defect, SampleBrand
from proofboard.demo.server import Reply
from proofboard.evidence.records import services
from proofboard.evidence.records.brand import Package

Render = Callable[..., str]
templates = Environment(loader=PackageLoader("proofboard.demo"), autoescape=select_autoescape(), trim_blocks=True)
_PAGE_BREAK = re.compile(r"^<!-- (/\S*) -->\n", re.MULTILINE)
_markdown = MarkdownIt().enable("table")


@dataclass(frozen=True)
class Page:
    """One page, without the site's menu around it."""

    path: str
    title: str
    summary: str
    markdown: str
    html: str

    @property
    def markdown_path(self) -> str:
        return "/index.md" if self.path == "/" else f"{self.path}.md"


@cache
def pages(template: str, name: str, package: str) -> tuple[Page, ...]:
    """The pages in a Markdown template. A comment that holds a path starts each, and a title and a summary follow."""
    _, *parts = _PAGE_BREAK.split(templates.get_template(template).render(name=name, package=package))
    found = []
    for path, text in zip(parts[::2], parts[1::2], strict=True):
        title, summary, _ = text.split("\n\n", 2)
        found.append(Page(path, title.removeprefix("# "), summary, text.strip() + "\n", _markdown.render(text)))
    return tuple(found)


def replies(brand: SampleBrand, week: int) -> dict[str, Reply]:
    """Everything that the demo's server answers for one brand, by URL."""
    defects = {defect for defect, weeks in brand.defects.items() if week in weeks}
    docs = pages("docs.md", brand.name, brand.package)
    if brand.is_large:
        docs += pages("more-docs.md", brand.name, brand.package)
    if Defect.NO_QUICKSTART in defects:
        docs = tuple(page for page in docs if page.path != "/quickstart")
    context = {"brand": brand, "defects": defects, "Defect": Defect, "week": week, "docs": docs}

    def render(template: str, **values: object) -> str:
        return templates.get_template(template).render(context, **values)

    if Defect.LONG_MENU in defects:
        context["long_menu"] = render("long-menu.html")
    elif Defect.WIDE_MENU in defects:
        context["long_menu"] = render("wide-menu.html")
    return _site(brand, defects, docs, render) | _services(brand, Defect.BARE_PACKAGE in defects, render)


def _site(brand: SampleBrand, defects: set[Defect], docs: tuple[Page, ...], render: Render) -> dict[str, Reply]:
    everything = (f"{brand.home}/*", f"{brand.docs}/*")
    if Defect.CHALLENGE in defects:
        wall = Reply(render("challenge.html"), status=403, headers={"cf-mitigated": "challenge"})
        return dict.fromkeys(everything, wall)
    if Defect.OUTAGE in defects:
        return dict.fromkeys(everything, Reply("Service unavailable", "text/plain", 503))
    found = {}
    for origin, listed, shell in (
        (brand.home, pages("home.md", brand.name, brand.package), Defect.APP_SHELL),
        (brand.docs, docs, Defect.SHELL_DOCS),
    ):
        found[f"{origin}/robots.txt"] = Reply(render("robots.txt", origin=origin), "text/plain")
        if shell in defects:
            found[f"{origin}/*"] = Reply(render("shell.html"))
        else:
            for page in listed:
                found |= _page(origin, page, defects, render)
        if not defects & {Defect.APP_SHELL, Defect.NO_SITEMAP}:
            sitemap = render("sitemap.xml", origin=origin, pages=listed)
            found[f"{origin}/sitemap.xml"] = Reply(sitemap, "application/xml")
    if Defect.LOGIN_FOR_REFERENCE in defects:
        found[f"{brand.docs}/login"] = Reply(render("login.html"))
    if not defects & {Defect.APP_SHELL, Defect.NO_LLMS_TXT}:
        found[f"{brand.home}/llms.txt"] = Reply(render("llms.txt"), "text/plain")
        if Defect.NO_MARKDOWN not in defects:
            found[f"{brand.home}/llms-full.txt"] = Reply("\n".join(page.markdown for page in docs), "text/plain")
    return found


def _page(origin: str, page: Page, defects: set[Defect], render: Render) -> dict[str, Reply]:
    url = origin + page.path
    if Defect.DEAD_GUIDES in defects and page.path.startswith(("/guides/", "/operations/")):
        return {}
    if Defect.LOGIN_FOR_REFERENCE in defects and page.path.startswith("/reference/"):
        return {url: Reply("", status=302, headers={"Location": "/login"})}
    html = Reply(render("page.html", origin=origin, page=page))
    if Defect.NO_MARKDOWN in defects:
        return {url: html}
    markdown = Reply(page.markdown, "text/markdown")
    return {url: replace(html, as_markdown=markdown), origin + page.markdown_path: markdown}


def _services(brand: SampleBrand, bare: bool, render: Render) -> dict[str, Reply]:
    readme = render("readme.md")
    summary = f"Client for {brand.name}, an invented vector database"
    page = f"{services.GITHUB}/{brand.repo}"
    links = {} if bare else {"Homepage": brand.home, "Source": page}
    npm = {"name": brand.package, "version": "1.0.0", "description": summary, "readme": readme}
    documents: dict[str, object] = {
        Package("pypi", brand.package).url: {
            "info": {
                "name": brand.package,
                "summary": summary,
                "description": "" if bare else readme,
                "project_urls": links,
            }
        },
        Package("npm", brand.package).url: npm | {"homepage": links.get("Homepage"), "repository": links.get("Source")},
        f"{services.GITHUB_API}/repos/{brand.repo}": {
            "full_name": brand.repo,
            "private": False,
            "description": summary,
            "homepage": brand.docs,
        },
        f"{services.GITHUB_API}/repos/{brand.repo}/readme": {"name": "README.md", "size": len(readme)},
    }
    found = {url: Reply(json.dumps(document, indent=1), "application/json") for url, document in documents.items()}
    return found | {page: Reply(render("repository.html"))}
