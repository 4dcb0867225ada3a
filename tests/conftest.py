import os
from pathlib import Path

import pytest

from support import guard

ROOT = Path(__file__).parent.parent
guard.install()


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
