"""Looking for a text file that may sit in one of several places."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from proofboard.checks.core.unread import seen
from proofboard.checks.core.verdict import Verdict, failed, passed
from proofboard.checks.inputs.site_urls import home_folder
from proofboard.evidence.answers.answer import Answer, require_read
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.text import file_kind
from proofboard.evidence.records import urls

PRESENCE = {
    "present": "{url} is text, {bytes} bytes long.",
    "absent": "{url} does not exist.",
    "html": "{url} is an HTML page, not text.",
    "empty": "{url} is empty.",
    "binary": "{url} is not text.",
}


@dataclass(frozen=True)
class Lookup:
    """The result of looking for a text file."""

    outcome: str
    """`present`, `absent`, `html`, `empty` or `binary`."""
    answer: Answer
    """The file, or else the first place that holds a file of the wrong kind, or else the first place tried."""
    tried: tuple[Answer, ...] = ()

    @property
    def found(self) -> bool:
        return self.outcome == "present"

    def verdict(self) -> Verdict:
        """The verdict of a check that asks only whether the file is there."""
        body = self.answer.doc.fetch.body
        if self.found and body:
            return passed("present", self.answer, **seen(self.answer), bytes=body.size)
        return failed(self.outcome, self.answer, *self.tried, **seen(self.answer))


def look_for(site: BrandEvidence, candidates: Iterable[str], role: str, *, strict: bool = True) -> Lookup:
    """The first place that holds text. A file is missing only if every place was read, unless `strict` is off."""
    tried: dict[str, Lookup] = {}
    for url in candidates:
        if url not in tried:
            answer = site.answer(url, role)
            tried[url] = Lookup(_outcome(answer.doc) if answer.is_content else "absent", answer)
            if tried[url].found:
                return tried[url]
    answers = tuple(lookup.answer for lookup in tried.values())
    if strict:
        require_read(answers)
    first = min(tried.values(), key=lambda lookup: lookup.outcome in ("absent", "html"))
    return Lookup(first.outcome, first.answer, answers)


def places(site: BrandEvidence, *names: str) -> Iterator[str]:
    """Where a file may sit: in the home page's own folder, and at the root."""
    home = home_folder(site)
    return (folder + name for folder in (home, f"{urls.origin(home)}/") for name in names)


def _outcome(doc: Document) -> str:
    kind = doc.read(file_kind)
    return kind if kind in ("html", "binary", "empty") else "present"
