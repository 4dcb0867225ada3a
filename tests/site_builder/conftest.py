import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin

import lxml.html
import pytest

from proofboard.evidence.store.repository import Repository
from proofboard.publish.site import open_server
from support.boards import Board, cli
from support.web import CHALLENGE, SHELL, Reply, Web, page

RUBRICS = ["standard", "aeo", "access-readability", "visibility", "agent-readability", "agentready"]


class Site:
    """A built site on disk."""

    def __init__(self, board):
        self.board, self.root = board, board.root / "site"

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8-sig")

    def page(self, path):
        return lxml.html.fromstring(self.read(f"{path}index.html"))

    def text(self, path, xpath="//article"):
        return " ".join(" ".join(" ".join(node.itertext()) for node in self.page(path).xpath(xpath)).split())

    def rows(self, path, table):
        rows = self.page(path).xpath(f"//table[@id='{table}']/tbody/tr")
        cells = [[cell[0] if cell.tag == "th" else cell for cell in row] for row in rows]  # a name without its tags
        return [[" ".join(cell.text_content().split()) for cell in row] for row in cells]

    def follow(self, path):
        """Where an address leads, through any pages that forward."""
        while found := self.page(path.partition("#")[0]).xpath("//meta[@http-equiv='refresh']/@content"):
            path = urljoin(f"/{path}", found[0].partition("url=")[2]).removeprefix("/")
        return path

    def link(self, path, text):
        """The address that the first link of this text leads to."""
        return urljoin(f"/{path}", self.page(path).xpath("//a[.=$text]/@href", text=text)[0]).removeprefix("/")

    def files(self, pattern="*"):
        return sorted(path for path in self.root.rglob(pattern) if path.is_file())

    def contents(self):
        return {str(path.relative_to(self.root)): path.read_bytes() for path in self.files()}


def built(board):
    board.cli("build")
    return Site(board)


@pytest.fixture(scope="session")
def build():
    return built


@pytest.fixture(scope="session")
def demo(demo_board):
    return Site(demo_board)


@pytest.fixture
def small(board, web):
    """A board of one brand, crawled once and not yet built."""
    board.configure(web.brand("acme"), title="Tools board")
    board.crawl()
    return board


@pytest.fixture(scope="session")
def six(tmp_path_factory, bare_environment):
    """All six rubrics over two crawls. One brand bars every crawler, one is walled off, and one regresses."""
    web, root = Web(), tmp_path_factory.mktemp("six")
    cli("init", root)
    board = Board(root, web)
    brands = [web.brand(id, docs=True) for id in ("acme", "barred", "walled")]
    web.pages["https://barred.example/robots.txt"] = "User-agent: *\nDisallow: /\n"
    web.pages["https://walled.example/*"] = web.pages["https://walled.example/"] = Reply(CHALLENGE, 403)
    board.configure(
        *brands,
        own="acme",
        rubric=RUBRICS[0],
        also=RUBRICS[1:],
        crawl={"per_brand": 200},
        repository="https://git.example/tools",
        contact="boards@boards.example",
    )
    board.crawl_on("2026-01-01")
    web.pages["https://acme.example/"] = SHELL
    board.crawl_on("2026-01-08", force=True)
    web.stop()
    return built(board)


def with_docs(web, id, pages=10):
    """A brand with so many docs pages, which its docs page links."""
    brand, docs = web.brand(id, docs=True), f"https://docs.{id}.example"
    names = ["quickstart", *(f"guide-{n}" for n in range(pages - 2))]
    web.pages[f"{docs}/"] = page(f"{docs}/", " ".join(f'<a href="/{name}">{name}</a>' for name in names))
    for name in names:
        text = " ".join(f"Step {n} of the {name} page stores one more document." for n in range(20))
        web.pages[f"{docs}/{name}"] = page(f"{docs}/{name}", f"<p>{text}</p>")
    return brand


@pytest.fixture(scope="session")
def story(tmp_path_factory, bare_environment):
    """Three crawls under `standard`. Acme drops in the second, and in the third only its rival moves."""
    web, root = Web(), tmp_path_factory.mktemp("story")
    cli("init", root)
    board = Board(root, web)
    acme, bolt, shy, flaky, out = (with_docs(web, id) for id in ("acme", "bolt", "shy", "flaky", "out"))
    web.pages["https://docs.shy.example/robots.txt"] = "User-agent: ProofboardBot\nDisallow: /guide-1\n"
    menu = "".join(f'<li><a href="/#{n}">Entry {n} of a very long menu</a></li>' for n in range(2000))
    long = "https://docs.bolt.example/guide-2"
    web.pages[long] = web.pages[long].replace("<body>", f"<body><nav><ul>{menu}</ul></nav>")
    bolt |= {"status": "under-review", "notes": [{"date": "2026-01-02", "by": "brand", "text": "We <b>moved</b>."}]}
    out |= {"status": "excluded", "notes": [{"date": "2026-01-02", "by": "publisher", "text": "It is our sponsor."}]}
    board.configure(acme, bolt, shy, flaky, out, own="flaky", rubric="standard", repository="https://git.example/tools")
    board.crawl_on("2026-01-01")
    web.pages["https://docs.acme.example/guide-3"] = SHELL
    board.crawl_on("2026-01-08", force=True)
    for n in range(4):
        web.pages[f"https://docs.bolt.example/guide-{n + 3}"] = SHELL
    web.pages["https://docs.flaky.example/guide-5"] = Reply("Busy", 503)
    board.crawl_on("2026-01-16")
    web.stop()
    return built(board)


@pytest.fixture(scope="session")
def sampled(tmp_path_factory, bare_environment):
    """Docs of 40 pages, sampled by 20. In `close` two brands overlap, and in `clear` one is surely ahead."""
    web, root = Web(), tmp_path_factory.mktemp("sampled")
    cli("init", root)
    board = Board(root, web)
    acme, bolt, poor = (with_docs(web, id, 40) for id in ("acme", "bolt", "poor"))
    acme["name"] = "<i>Acme</i>"
    bolt["scope"] = {"exclude": ["/<b>old</b>/*"]}
    menu = "".join(f'<li><a href="/#{n}">Entry {n} of a long menu</a></li>' for n in range(100))
    for n in range(38):
        url = f"https://docs.bolt.example/guide-{n}"
        web.pages[url] = web.pages[url].replace("<body>", f"<body><nav><ul>{menu}</ul></nav>")
    for n in range(32):
        web.pages[f"https://docs.poor.example/guide-{n}"] = SHELL
    markets = [{"id": "close", "brands": [acme, bolt, poor]}, {"id": "clear", "brands": [acme, poor]}]
    editions = [{"id": "first", "title": "First", "from": "2026-01-01", "to": "2026-01-08"}]
    settings = {"markets": markets, "rubric": "standard", "sample_size": 20, "sample_seed": "fixed"}
    board.configure(**settings).crawl_on("2026-01-01")
    board.configure(**settings, editions=editions).crawl_on("2026-01-08", force=True)
    web.stop()
    return built(board)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory, bare_environment):
    """Markup in every place that a brand or a list controls, over two crawls so that it reaches diffs and feeds."""
    web, root = Web(), tmp_path_factory.mktemp("hostile")
    cli("init", root)
    board = Board(root, web)
    board.write("secret.txt", "a private note")
    text = (
        "</title></script><script>planted()</script><img src=x onerror=planted()> \"' onmouseover=planted() "
        '[a](javascript:planted()) ![b](//planted.example/b) | {: onclick=planted()} --8<-- "secret.txt" '
        "``` ]]> <root> <evidence> <!--intro--> {{ 7*7 }} 🙂 &amp;"
    )
    brand = web.brand("acme") | {"name": f"=1+1 {text}"}
    settings = {"title": f'"{text}', "market": {"name": f"# {text}"}, "rubric": "standard"}
    brand["notes"] = [{"date": "2026-01-01", "by": "brand", "text": text}]
    board.configure(brand, web.brand("plain") | {"name": "- a\x01b\u202ec"}, **settings)
    board.crawl_on("2026-01-01")
    escaped = text.replace("&", "&amp;").replace("<", "&lt;")
    home = page("https://acme.example/", f'<h1>{escaped}</h1>\n```\n--8<-- "secret.txt"\n\x02')
    header = {"X-Robots-Tag": "noindex, <script>planted()</script>", "Server": "<img src=x onerror=planted()>"}
    web.pages["https://acme.example/"] = Reply(home.replace("Acme, an invented product", escaped), 200, header)
    web.pages["https://acme.example/robots.txt"] = f"User-agent: PerplexityBot # {text}\nDisallow: / # {text}\n"
    del web.pages["https://plain.example/llms.txt"]
    board.crawl_on("2026-01-08", force=True)
    web.stop()
    board.write("mkdocs.yml", "markdown_extensions: [attr_list, md_in_html, pymdownx.snippets]\nplugins: [search]\n")
    site = built(board)
    site.planted = text
    return site


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def serving():
    """Starts Proofboard's server for a board, or a plain static one for a folder."""
    with ExitStack() as stack:

        def start(what):
            if isinstance(what, Board):
                server = open_server(Repository(what.root), 0)
            else:
                server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=what))
                server.url = f"http://127.0.0.1:{server.server_port}/"
            stack.enter_context(server)
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start
