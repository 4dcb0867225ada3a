from pathlib import Path

import pytest

BUILD = Path(__file__).parents[2] / "build"


@pytest.fixture(scope="session")
def build():
    """Where `make test-real` puts the wheels and the tools."""
    return BUILD


@pytest.fixture(scope="session")
def installed():
    """The command of the built wheel, installed in an environment of its own."""
    return BUILD / "installed/bin/proofboard"
