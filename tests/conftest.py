import os
import signal
from pathlib import Path

import pytest
from filelock import FileLock

from support import guard
from support.boards import Board, cli
from support.web import Web

ROOT = Path(__file__).parent.parent
guard.install()
# A background job starts with SIGINT ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def bare_environment(tmp_path_factory):
    """No git identity, no tokens and no proxy, and the guard in every child process."""
    folder = tmp_path_factory.mktemp("environment")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("PYTHONPATH", str(ROOT / "tests" / "support" / "child"))
        patch.setenv(guard.LOG, str(folder / "guard.log"))
        for name in ("GITHUB_TOKEN", "PAGESPEED_API_KEY", "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"):
            patch.delenv(name, raising=False)
        patch.delenv("PROOFBOARD_PROXY", raising=False)
        yield folder / "guard.log"


@pytest.fixture(autouse=True)
def only_loopback(bare_environment):
    yield
    if bare_environment.exists():
        attempts = bare_environment.read_text()
        bare_environment.unlink()
        pytest.fail(f"The test tried to leave loopback:\n{attempts}")


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("PROOFBOARD_CORPUS", ROOT.parent / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip(f"no corpus at {folder}")
    return folder


@pytest.fixture
def web():
    server = Web()
    yield server
    server.stop()


@pytest.fixture
def board(tmp_path, web):
    """A new board. Call `configure` on it."""
    cli("init", tmp_path / "board")
    return Board(tmp_path / "board", web)


@pytest.fixture(scope="session")
def demo_board(tmp_path_factory, bare_environment):
    """The demo's board, made once for all test processes. Clone it before changing it."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with FileLock(shared / "demo.lock"):
        if not (shared / "demo.txt").exists():
            (shared / "demo.txt").write_text(cli("demo", shared / "demo").out)
    return Board(shared / "demo")
