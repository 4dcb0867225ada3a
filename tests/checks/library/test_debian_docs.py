"""Real documentation is static and open, so any shell or wall found in it is a false alarm."""

from pathlib import Path

import pytest

from support.recorded import verdict

pytestmark = pytest.mark.real
PACKAGES = ("git-doc", "mkdocs", "postgresql-doc-15", "python-flask-doc", "python-requests-doc", "sqlite3")


@pytest.mark.parametrize("package", PACKAGES)
def test_no_page_is_a_shell_or_a_wall(package):
    paths = [path for path in Path("/usr/share/doc", package).rglob("*.html") if path.is_file()]
    if not paths:
        pytest.skip(f"the documentation of {package} is not installed")
    for path in paths:
        answers = {"/": path.read_bytes()}
        assert verdict("pages-open", answers).status == "pass", path
        # A few are stubs that forward to a page which moved, and only the stub is served here.
        assert verdict("page-static-text", answers).outcome in ("static", "short_page", "forwarding_page"), path
