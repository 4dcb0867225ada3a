"""Which sites each measurement uses."""

from itertools import cycle

from validity import tools
from validity.originals import ORIGINALS
from validity.sites import Site

COPIED = ("mkdocs-material", "sphinx", "vitepress", "starlight", "docusaurus", "requests", "postgresql")
"""The sites that are copied in every variant."""
ALL, TUNED, SET_ASIDE = "All measured", "Tuned", "Set aside"

# The referee cannot see robots.txt or noindex, and "coming soon" has no content that could arrive.
_VISIBLE_DAMAGE = (
    "half-shells",
    "long-menu",
    "rest-dead",
    "quarter-soft-404",
    "half-menus-only",
    "all-login",
    "shells-with-markdown",
    "rest-shells",
    "huge-menu",
    "all-menus-only",
    "rest-login",
    "all-shells",
)


def install_everything() -> None:
    """Fetch and build whatever the cache lacks, while there is still a network."""
    for name in tools.NPM:
        tools.node_modules(name)
    for name in tools.PYPI:
        tools.python_bin(name)
    for original in ORIGINALS.values():
        if not original.root.is_dir():
            raise SystemExit(f"{original.root} is missing. Install the Debian packages that .ci/run lists.")


def tuned_sites() -> list[Site]:
    """The real sites that may be looked at while a rule is written."""
    return [Site(original) for original in ORIGINALS.values() if not original.set_aside]


def set_aside_sites() -> list[Site]:
    """The real sites that are measured only when the rules are settled."""
    return [Site(original) for original in ORIGINALS.values() if original.set_aside]


def groups(sites: list[Site]) -> dict[str, list[Site]]:
    """The sites as a whole, and then each kind apart if there are both."""
    tuned = [site for site in sites if not site.original.set_aside]
    set_aside = [site for site in sites if site.original.set_aside]
    return {ALL: sites} | ({TUNED: tuned, SET_ASIDE: set_aside} if tuned and set_aside else {})


def spoiled_copies() -> list[Site]:
    """Each kind of damage that the referee can see, on two different sites."""
    return [Site.named(f"{name}/{damage}") for name, damage in zip(cycle(COPIED), _VISIBLE_DAMAGE * 2)]


def sites_for_afdocs() -> list[Site]:
    """Few real sites have llms.txt or Markdown, which most of its checks are about, so copies with them are added."""
    improved = [Site.named(f"{name}/{variant}") for variant in ("listed", "complete") for name in COPIED]
    return tuned_sites() + improved + spoiled_copies()[: len(_VISIBLE_DAMAGE)]
