"""The pages that a rubric names, and the inputs that checks take from them."""

from collections.abc import Sequence

from proofboard.checks.check import given
from proofboard.checks.unread import content, prerequisite
from proofboard.checks.verdict import Unmeasured, not_applicable, unmeasured
from proofboard.evidence import urls
from proofboard.evidence.answers import Answer, Reason, Unread
from proofboard.evidence.document import Document
from proofboard.evidence.dossier import Dossier


def select(site: Dossier, names: Sequence[str]) -> list[Answer]:
    """The answers for `home` and `docs`. Two that end at one URL are one page."""
    chosen = [site.home] if "home" in names else []
    if "docs" in names and (site.docs or not chosen):
        chosen.append(docs_page(site))
    unique: dict[str, Answer] = {}
    for answer in chosen:
        unique.setdefault(answer.doc.url, answer)
    return list(unique.values())


@given
def docs_page(site: Dossier) -> Answer:
    if not site.docs:
        raise Unmeasured(unmeasured(Reason.NO_REGISTERED_SURFACE, "no_docs"))
    return site.docs


@given
def origin(site: Dossier) -> str:
    """Where probes go: the origin at which the home page ended. A site that gave no answer is not probed."""
    if site.home.doc.fetch.status is None and site.home.outcome != "robots_disallowed":
        raise Unread(site.home)
    return urls.origin(site.home.doc.url)


@given
def html(page: Answer) -> Document:
    """A page whose head can be judged. It may be an app shell."""
    doc = content(page)
    if not doc.is_html and "html" not in doc.media_type:
        raise Unmeasured(not_applicable("not_html", doc, url=doc.url))
    if doc.page.refresh and doc.page.text_length < 500:
        raise Unmeasured(not_applicable("forwarding_page", doc, url=doc.url))
    return doc


@given
def body(html: Document) -> Document:
    """A page whose body can be judged. A shell fails page-static-text once, and nothing else."""
    if html.page.shell_sign:
        raise prerequisite("app_shell", html, url=html.url)
    return html


def partly_read(doc: Document) -> Unmeasured | None:
    """What to raise before calling something missing from a page that was not read to its end."""
    if doc.fetch.cut or not doc.page.complete:
        return Unmeasured(unmeasured(Reason.BUDGET_EXHAUSTED, "partly_read", doc, url=doc.url))
    return None
