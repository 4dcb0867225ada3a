"""The demo's market. Every brand is invented, and each has defects that real sites have."""

from dataclasses import dataclass, field
from enum import Enum, auto

from proofboard.evidence.records.formats import Json

WEEKS = 6
_TAGS = {"pypi": "Python", "npm": "JavaScript"}


class Defect(Enum):
    """One way in which a site differs from the best one."""

    APP_SHELL = auto()
    SHELL_DOCS = auto()
    CHALLENGE = auto()
    OUTAGE = auto()
    BARS_SEARCH = auto()
    BARS_TRAINING = auto()
    BARS_DOCS = auto()
    HIDES_REFERENCE = auto()
    DEAD_GUIDES = auto()
    LOGIN_FOR_REFERENCE = auto()
    LONG_MENU = auto()
    WIDE_MENU = auto()
    SCRIPTED_MENU = auto()
    NO_DOCS_LINK = auto()
    NOINDEX = auto()
    NO_LLMS_TXT = auto()
    DEAD_LLMS_LINK = auto()
    NO_SITEMAP = auto()
    NO_MARKDOWN = auto()
    NO_QUICKSTART = auto()
    BARE_HEAD = auto()
    BARE_PACKAGE = auto()


def always(*defects: Defect) -> dict[Defect, range]:
    """Defects that a brand has in every week."""
    return dict.fromkeys(defects, range(WEEKS))


@dataclass(frozen=True)
class SampleBrand:
    """An invented brand, and what is wrong with its site in each week."""

    name: str
    lesson: str
    """What its score shows. The demo prints it."""
    defects: dict[Defect, range] = field(default_factory=dict)
    """The weeks in which it has each defect."""
    registries: tuple[str, ...] = ("pypi",)
    has_repo: bool = True
    joins: int = 0
    """The week in which the board first lists it."""
    is_large: bool = False
    """Whether its docs have more pages than a sample holds."""

    @property
    def id(self) -> str:
        return self.name.lower().replace(" ", "-")

    @property
    def home(self) -> str:
        return f"https://{self.id}.example"

    @property
    def docs(self) -> str:
        return f"https://docs.{self.id}.example"

    @property
    def package(self) -> str:
        return f"{self.id}-example"

    @property
    def repo(self) -> str:
        return f"{self.package}/{self.id}"

    def declaration(self) -> Json:
        """Its entry in proofboard.yml."""
        packages = [f"{registry}:{self.package}" for registry in self.registries]
        surfaces = {"docs": f"{self.docs}/", "packages": packages, "repo": self.has_repo and self.repo}
        tags = [_TAGS[registry] for registry in self.registries] or ["Hosted only"]
        listed = {"id": self.id, "name": self.name, "domain": f"{self.id}.example", "tags": tags}
        return listed | {key: value for key, value in surfaces.items() if value}


OWN = "acme"
SAMPLES = (
    SampleBrand(
        "Acme",
        "robots.txt blocks the search agents of two vendors in four, and a menu outweighs each page.",
        always(Defect.NO_LLMS_TXT, Defect.BARS_SEARCH, Defect.NO_SITEMAP, Defect.NO_MARKDOWN, Defect.WIDE_MENU)
        | {Defect.BARE_PACKAGE: range(1)},
        ("pypi", "npm"),
    ),
    SampleBrand("Northvane", "Every page arrives, and is easy to find and to read.", registries=("pypi", "npm")),
    SampleBrand(
        "Brightloom",
        "Started with empty pages, and fixed one thing after another.",
        {
            Defect.SHELL_DOCS: range(1),
            Defect.NO_LLMS_TXT: range(3),
            Defect.SCRIPTED_MENU: range(4),
            Defect.BARE_HEAD: range(4),
            Defect.WIDE_MENU: range(5),
        }
        | always(Defect.NO_MARKDOWN, Defect.BARE_PACKAGE),
    ),
    SampleBrand(
        "Driftmark",
        "Blocked two vendors from its docs, then moved them to an app that needs JavaScript.",
        {Defect.BARS_DOCS: range(4, WEEKS), Defect.SHELL_DOCS: range(5, WEEKS)},
        ("npm",),
    ),
    SampleBrand(
        "Glasshull",
        "Every page is empty without JavaScript, so its package and repository cannot help.",
        always(Defect.APP_SHELL, Defect.SHELL_DOCS),
        ("npm",),
    ),
    SampleBrand("Ironmoat", "A bot challenge hides the whole site, so it has no rank.", always(Defect.CHALLENGE)),
    SampleBrand(
        "Quillfern",
        "Blocks training crawlers, which costs nothing. Its home page does not link its docs.",
        always(Defect.BARS_TRAINING, Defect.NO_QUICKSTART, Defect.NO_DOCS_LINK),
    ),
    SampleBrand(
        "Lostlink Labs",
        "Many of its listed pages are gone. It has more than a sample holds, so its rank is a range.",
        always(Defect.DEAD_GUIDES, Defect.DEAD_LLMS_LINK, Defect.NO_MARKDOWN),
        is_large=True,
    ),
    SampleBrand(
        "Hushgate",
        "Blocked agents, a login and noindex each take a share of what is left.",
        always(Defect.BARS_SEARCH, Defect.BARS_TRAINING, Defect.NO_LLMS_TXT)
        | always(Defect.LOGIN_FOR_REFERENCE, Defect.NOINDEX),
        registries=(),
        has_repo=False,
    ),
    SampleBrand(
        "Flickerbase",
        "Its menu is so long that some fetch tools stop before the content starts.",
        {Defect.OUTAGE: range(3, 4)} | always(Defect.LONG_MENU, Defect.NO_MARKDOWN, Defect.BARE_HEAD),
    ),
    SampleBrand(
        "Plainpine",
        "Plain HTML with no files for agents. Its pages are lean and linked, so it needs none.",
        always(Defect.NO_LLMS_TXT, Defect.NO_MARKDOWN, Defect.NO_SITEMAP, Defect.BARE_PACKAGE),
    ),
    SampleBrand(
        "Newt Vector",
        "Our crawler may not read its reference, which earns nothing. Its menu needs JavaScript.",
        always(Defect.HIDES_REFERENCE, Defect.NO_QUICKSTART, Defect.NO_LLMS_TXT, Defect.NO_MARKDOWN)
        | always(Defect.SCRIPTED_MENU),
        ("npm",),
        joins=4,
        is_large=True,
    ),
)
