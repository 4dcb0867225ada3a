"""A case, and the answers that cases of several subjects use."""

from dataclasses import dataclass

from support import docs_sites
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import PROSE, REPO, REPO_API, as_json, as_markdown, page


@dataclass(frozen=True)
class Case:
    name: str
    status: str
    outcome: str
    answers: dict
    line: int | None
    """A line that the verdict must cite."""
    brand: dict


def case(expected, answers=None, *, line=None, **brand):
    """`expected` is "<status> <outcome>", then a colon and what is special if that repeats. Home is a sound page."""
    status, outcome = expected.partition(":")[0].split()
    status = "not_measured" if status == "nm" else status
    return Case(expected, status, outcome, {brand.get("home", HOME): page()} | (answers or {}), line, brand)


def home(body=PROSE, head="", **reply):
    return {"/": Reply(page(body, head), **reply)}


def headed(head, **reply):
    return home(head=head, **reply)


def robots(text):
    return {"/robots.txt": text}


def forwarding(to):
    return f'<html><meta name="robots" content="noindex"><meta http-equiv="refresh" content="0; url={to}">'


def known(name, value, *media_type, **headers):
    return {f"/.well-known/{name}": as_json(value, *media_type, **headers)}


def link(href, text="Link"):
    return f'{PROSE}<a href="{href}">{text}</a>'


def script(source):
    return home(f"{PROSE}<script>{source}</script>")


SUB = "https://boards.example/vector/"
ON_NPM = {"packages": ["npm:acme"]}
PUBLIC = {REPO: page("acme/acme"), REPO_API: as_json({"description": "Vector search"})}
SEARCH = ("OAI-SearchBot", "Claude-SearchBot", "PerplexityBot", "Amzn-SearchBot", "meta-webindexer", "DuckAssistBot")
LINKSET = {"linkset": [{"anchor": f"{HOME}api", "service-desc": [{"href": "/openapi.json"}]}]}
SERVER = {"$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"}
SERVER |= {"name": "example.acme/search", "version": "1.0.0", "description": "Finds vectors"}
LOCAL = "http://localhost:3000/"
LOGIN = '<form><input name="user"><input type="password"></form>'
MENU = "".join(f'<a href="/topic-{n}">A topic of the docs, number {n}</a>' for n in range(30))
SCRIPT = '<script src="/theme.js"></script>'


def cut_off(body=PROSE, head=""):
    """A page that our size limit cut before its end."""
    return Reply(page(body, head).removesuffix("</body></html>"), cut=True)


def sent_to_login(form=LOGIN, head="", to="https://id.acme.example/login?next=/"):
    return Reply(page(form, head), via=(to,))


def listing(*targets):
    return {"/llms.txt": "# Acme\n\n## Docs\n\n" + "".join(f"- [Page]({target})\n" for target in targets)}


SAMPLE = {"docs": DOCS, "pages": ("docs-sample",)}
SITE, BARE, PAGES = docs_sites.docs_site(5), docs_sites.docs_site(5, furnished=False), docs_sites.page_urls(5)
POINTER = '<a href="/llms.txt">Index</a>'
NEGOTIATED = {f"markdown {HOME}": as_markdown()}
STEPS = [f"Step {n} of search stores a vector, and finds it again when asked." for n in range(20)]
ROWS = "<table>" + "<tr><td>A value in a generated table</td><td>And another one</td></tr>" * 1500 + "</table>"


def index(*links, start="# Acme\n\n> Vector search.\n\n## Docs\n\n"):
    return start + "".join(f"- [Page]({link})\n" for link in links)


def copy(text, **headers):
    return {"/index.md": as_markdown(text, **headers)}


def tabs(*panels):
    labels = '<div role="tablist"><b role="tab">Python</b><b role="tab">Rust</b></div>'
    return labels + "".join(f'<div role="tabpanel">{panel}</div>' for panel in panels)


def cached(value):
    return home(headers={"Cache-Control": value})


def after_menu(links):
    return home(
        docs_sites.menu(f"{HOME}reference/a-long-name-of-a-page-{n}" for n in range(links))
        + f"<main>{docs_sites.prose('a')}</main>"
    )
