"""The demo's market. Every brand is invented, and each has faults that real sites have."""

from dataclasses import dataclass, field
from enum import Enum, auto

from proofboard.evidence.formats import Json

WEEKS = 6


class Fault(Enum):
    APP_SHELL = auto()
    SHELL_DOCS = auto()
    CHALLENGE = auto()
    OUTAGE = auto()
    BARS_SEARCH = auto()
    BARS_TRAINING = auto()
    BARS_DOCS = auto()
    NOINDEX = auto()
    NO_LLMS_TXT = auto()
    DEAD_LLMS_LINK = auto()
    NO_SITEMAP = auto()
    NO_MARKDOWN = auto()
    NO_QUICKSTART = auto()
    BARE_HEAD = auto()
    BARE_PACKAGE = auto()


def always(*faults: Fault) -> dict[Fault, range]:
    return dict.fromkeys(faults, range(WEEKS))


@dataclass(frozen=True)
class Sample:
    name: str
    faults: dict[Fault, range] = field(default_factory=dict)
    """The weeks in which it has each fault."""
    registries: tuple[str, ...] = ("pypi",)
    has_repo: bool = True
    joins: int = 0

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
        packages = [f"{registry}:{self.package}" for registry in self.registries]
        surfaces = {"docs": f"{self.docs}/", "packages": packages, "repo": self.has_repo and self.repo}
        return {"id": self.id, "name": self.name, "domain": f"{self.id}.example"} | {
            k: v for k, v in surfaces.items() if v
        }


OWN = "acme"
SAMPLES = (
    Sample(
        "Acme",
        always(Fault.NO_LLMS_TXT, Fault.BARS_SEARCH, Fault.NO_SITEMAP, Fault.NO_MARKDOWN)
        | {Fault.BARE_PACKAGE: range(1)},
        ("pypi", "npm"),
    ),
    Sample("Northvane", registries=("pypi", "npm")),
    Sample(
        "Brightloom",  # improves
        {Fault.SHELL_DOCS: range(1), Fault.NO_LLMS_TXT: range(3), Fault.NO_SITEMAP: range(4), Fault.BARE_HEAD: range(5)}
        | always(Fault.NO_MARKDOWN),
    ),
    Sample("Driftmark", {Fault.BARS_DOCS: range(4, WEEKS), Fault.SHELL_DOCS: range(5, WEEKS)}, ("npm",)),  # regresses
    Sample("Glasshull", always(Fault.APP_SHELL, Fault.SHELL_DOCS), ("npm",)),
    Sample("Ironmoat", always(Fault.CHALLENGE)),
    Sample("Quillfern", always(Fault.BARS_TRAINING, Fault.NO_QUICKSTART)),
    Sample("Lostlink Labs", always(Fault.DEAD_LLMS_LINK, Fault.NO_MARKDOWN)),
    Sample("Hushgate", always(Fault.BARS_SEARCH, Fault.BARS_TRAINING, Fault.NOINDEX, Fault.NO_LLMS_TXT), (), False),
    Sample("Flickerbase", {Fault.OUTAGE: range(3, 4)} | always(Fault.BARE_HEAD)),
    Sample("Plainpine", always(Fault.NO_LLMS_TXT, Fault.NO_MARKDOWN, Fault.NO_SITEMAP, Fault.BARE_PACKAGE)),
    Sample("Newt Vector", always(Fault.NO_QUICKSTART, Fault.NO_LLMS_TXT), ("npm",), joins=4),
)
