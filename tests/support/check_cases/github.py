from support.check_cases._builders import PUBLIC, case
from support.recorded import HOME, Reply
from support.sample_pages import REPO, REPO_API, as_json, page

ON_GITHUB = {"repo": "acme/acme"}

CASES = {
    "github-links-docs": [
        case(
            "pass resolves", {REPO: page(), REPO_API: as_json({"description": "A", "homepage": HOME})}, repo="acme/acme"
        ),
        case(
            "pass resolves: in the README",
            {REPO: page(f'<a href="{HOME}">Docs</a>'), REPO_API: as_json({"description": "A"})},
            repo="acme/acme",
        ),
        case(
            "fail no_link", {REPO: page(), REPO_API: as_json({"description": "A", "homepage": REPO})}, repo="acme/acme"
        ),
    ],
    "github-repo-resolves": [
        case("pass resolves", PUBLIC, **ON_GITHUB),
        case("fail absent", **ON_GITHUB),
        case("nm no_repo"),
    ],
    "github-readme-present": [
        case("pass present", PUBLIC | {f"{REPO_API}/readme": as_json({"size": 9})}, **ON_GITHUB),
        case("fail empty", PUBLIC | {f"{REPO_API}/readme": as_json({"size": 0})}, **ON_GITHUB),
        case("fail absent", PUBLIC, **ON_GITHUB),
        case("nm no_public_repo", **ON_GITHUB),
    ],
    "github-description-present": [
        case("pass described", PUBLIC, **ON_GITHUB),
        case("fail empty", PUBLIC | {REPO_API: as_json({"description": None})}, **ON_GITHUB),
        case("nm rate_limited", PUBLIC | {REPO_API: Reply("", 403, {"X-RateLimit-Remaining": "0"})}, **ON_GITHUB),
    ],
}
