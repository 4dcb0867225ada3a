"""A board that is published: its site and its repository are on a host, and the reader has an empty cache."""

import shutil

import pytest

from support.boards import Board, cli
from support.docs_sites import DOCS, HOME, large_site, serve
from support.hosting import REPOSITORY, SITE, Hosting
from support.web import SHELL, Reply, Web


class Published:
    def __init__(self, board, hosting):
        self.board, self.hosting = board, hosting

    def publish(self):
        self.board.cli("build")
        self.serve()

    def serve(self):
        shutil.rmtree(self.hosting.site, ignore_errors=True)
        shutil.copytree(self.board.root / "site", self.hosting.site)
        self.hosting.push(self.board.root)

    def verify(self, page, *flags, code=0):
        return cli("verify", SITE + page, *self.hosting.routes, *flags, code=code)

    def problems(self, page, *flags):
        """The messages by their kind, for a page that must be false."""
        found = {}
        for problem in self.verify(page, "--json", *flags, code=1).json["problems"]:
            found[problem["kind"]] = f"{found.get(problem['kind'], '')} {problem['message']}"
        return found


@pytest.fixture
def hosting(tmp_path, monkeypatch):
    hosting = Hosting(tmp_path / "hosting")
    monkeypatch.setenv("SSL_CERT_FILE", str(hosting.authorities))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *names, **options: tmp_path / "cache")
    yield hosting
    hosting.web.stop()


@pytest.fixture
def publishing(hosting):
    return lambda board: Published(board, hosting)


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """Three crawls. Acme is sampled, and falls in the second. Bolt is ranked, and Down is not."""
    web = Web()
    board = Board(tmp_path_factory.mktemp("published") / "board", web)
    cli("init", board.root)
    serve(web, large_site(30))
    acme = {"id": "acme", "name": "Acme <&> Söhne", "domain": HOME, "docs": DOCS}
    brands = [acme, web.brand("bolt", docs=True), web.brand("down")]
    web.pages["https://down.example/"] = Reply("", 403)
    board.configure(*brands, rubric="standard", also=["aeo"], sample_size=10, repository=REPOSITORY)
    board.crawl_on("2026-12-01")
    web.pages |= {f"{DOCS}guide-{number}": SHELL for number in range(15)}
    board.crawl_on("2026-12-10")
    web.pages["https://docs.bolt.example/quickstart"] = SHELL
    board.crawl_on("2026-12-11", brands=("bolt",), force=True)
    board.commit_all()
    board.cli("build")
    yield board
    web.stop()


@pytest.fixture
def published(original, publishing, tmp_path):
    shutil.copytree(original.root, tmp_path / "board")
    published = publishing(Board(tmp_path / "board", original.web))
    published.serve()
    return published
