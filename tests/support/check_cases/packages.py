from support.check_cases._builders import (
    LOCAL,
    ON_NPM,
    PUBLIC,
    case,
)
from support.recorded import HOME
from support.sample_pages import NPM, PYPI, REPO, as_json, npm, page, pypi

ON_PYPI = {"packages": ["pypi:acme"]}

CASES = {
    "package-links-docs": [
        case("pass resolves", {PYPI: pypi()}, packages=["pypi:acme"]),
        case(
            "pass resolves: in the readme",
            {PYPI: pypi(project_urls={}, description=f"See [the docs]({HOME}).")},
            packages=["pypi:acme"],
        ),
        case("fail no_link", {PYPI: pypi(project_urls={"Homepage": REPO})}, packages=["pypi:acme"]),
    ],
    "package-published": [
        case("pass published", {PYPI: pypi()}, **ON_PYPI),
        case("fail absent", {PYPI: pypi()}, packages=["pypi:acme", "npm:acme"]),
        case("fail absent: unpublished", {NPM: as_json({"name": "acme", "time": {"unpublished": {}}})}, **ON_NPM),
        case("nm not_understood", {PYPI: page()}, **ON_PYPI),
        case("nm no_packages"),
    ],
    "package-description": [
        case("pass described", {NPM: npm()}, **ON_NPM),
        case("fail empty", {PYPI: pypi(summary="UNKNOWN")}, **ON_PYPI),
        case("nm no_package", **ON_PYPI),
    ],
    "package-repository-linked": [
        case("pass resolves: only in project_urls", {PYPI: pypi()} | PUBLIC, **ON_PYPI),
        case("fail dead_link", {NPM: npm()}, **ON_NPM),
        case("fail no_link", {PYPI: pypi(project_urls=None)}, **ON_PYPI),
    ],
    "package-homepage-linked": [
        case("fail private_address", {NPM: npm(homepage=LOCAL)}, **ON_NPM),
        case("pass resolves", {PYPI: pypi(home_page=f"{HOME}gone")}, **ON_PYPI),
        case("fail dead_link", {NPM: npm(homepage=f"{HOME}gone")}, **ON_NPM),
        case("fail no_link", {NPM: npm(homepage=None)}, **ON_NPM),
    ],
    "package-readme": [
        case("pass present", {PYPI: pypi()}, **ON_PYPI),
        case("fail too_short", {NPM: npm("ERROR: No README data found!")}, **ON_NPM),
        case("nm not_shown", {NPM: npm("")}, **ON_NPM),
    ],
}
