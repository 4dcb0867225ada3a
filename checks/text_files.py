"""Looking for a text file that may sit in one of several places."""

from collections.abc import Iterable
from dataclasses import dataclass

from proofboard.checks.unread import seen
from proofboard.checks.verdict import Verdict, failed, passed
from proofboard.evidence.answers import Answer, Unread
from proofboard.evidence.dossier import Dossier
from proofboard.evidence.readers import text as texts


@dataclass(frozen=True)
class Lookup:
    outcome: str
    """`present`, `absent`, `html`, `empty` or `binary`."""
    answer: Answer
    """The file, or else the first place tried."""
    tried: tuple[Answer, ...] = ()

    @property
    def found(self) -> bool:
        return self.outcome == "present"

    def verdict(self) -> Verdict:
        body = self.answer.doc.fetch.body
        if self.found and body:
            return passed("present", self.answer, **seen(self.answer), bytes=body.size)
        return failed(self.outcome, self.answer, *self.tried, **seen(self.answer))


def look_for(site: Dossier, places: Iterable[str], role: str, *, strict: bool = True) -> Lookup:
    """The first place that holds text. A file is missing only if every place was read, unless `strict` is off."""
    tried: dict[str, Lookup] = {}
    for url in places:
        if url not in tried:
            answer = site.answer(url, role)
            tried[url] = Lookup(answer.doc.read(_kind) if answer.is_content else "absent", answer)
            if tried[url].found:
                return tried[url]
    answers = tuple(lookup.answer for lookup in tried.values())
    if strict and (missed := next((answer for answer in answers if answer.reason), None)):
        raise Unread(missed)
    first = next(iter(tried.values()))
    return Lookup(first.outcome, first.answer, answers)


def _kind(text: str) -> str:
    if texts.is_html(text):
        return "html"
    return "binary" if texts.is_binary(text) else "present" if text.strip() else "empty"
