"""A page as an agent's fetch tool hands it on: converted to Markdown with its menus kept, and no script run."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from proofboard.evidence.readers import text as texts

OPENCODE_BYTES = 51_200
OPENCODE_LINES = 2000
CLAUDE_CODE_CHARACTERS = 100_000

_LINE = re.compile(r"\S[^\n]*+")


@dataclass(frozen=True)
class FetchView:
    """What the agent gets, and which parts of it are the page's main content.

    That content is a run of passages: paragraphs, list items, headings and code blocks. A page has thousands, and a
    crawl moves views to disk and back, so they are kept as text and numbers and not as objects.
    """

    text: str
    content_text: str
    """The visible words of the passages, without markup."""
    starts: Sequence[int]
    """Where each passage starts in `text`."""
    sizes: Sequence[int]
    """How many characters of `text` each takes."""
    word_sizes: Sequence[int]
    """How many characters of `content_text` each takes. A space follows."""
    open_ended: bool = True
    """Whether the main content may go on past the end of what was read."""
    is_index: bool = False
    """Whether the page is a long list of links with little else."""
    dropped: int = 0
    """How many characters of its code blocks Turndown leaves out. They are in `text` all the same."""
    contents: int = 0
    """How many characters among the content are the page's own table of contents, which is no passage."""

    @classmethod
    def of(cls, text: str, starts: Iterable[int], sizes: Iterable[int], passages: Sequence[str]) -> Self:
        return cls(text, " ".join(passages), array("L", starts), array("L", sizes), array("L", map(len, passages)))

    @property
    def content_start(self) -> int:
        return self.starts[0] if self.starts else len(self.text)

    @property
    def content_end(self) -> int:
        return self.starts[-1] + self.sizes[-1] if self.starts else len(self.text)

    @property
    def content_length(self) -> int:
        return sum(self.sizes)

    @cached_property
    def windows(self) -> tuple[int, int]:
        """How many characters of this text OpenCode and Claude Code would keep."""
        start = self.text[:OPENCODE_BYTES].encode(errors="replace")
        kept = b"\n".join(start[:OPENCODE_BYTES].split(b"\n", OPENCODE_LINES)[:OPENCODE_LINES])
        return OPENCODE_BYTES if kept == start else len(kept.decode(errors="ignore")), CLAUDE_CODE_CHARACTERS

    def content_within(self, window: int) -> int:
        """How many characters of the main content lie in the first `window` characters."""
        last = bisect_left(self.starts, window) - 1
        if last < 0:
            return 0
        return sum(self.sizes[:last]) + min(self.sizes[last], window - self.starts[last])

    @property
    def beside_content(self) -> int:
        """How many characters are neither content nor its table of contents."""
        return len(self.text) - self.content_length - self.contents

    def around_content(self) -> str:
        """All that lies between the passages, and before and after them."""
        ends = [0, *(start + size for start, size in zip(self.starts, self.sizes, strict=True))]
        gaps = zip(ends, [*self.starts, len(self.text)], strict=True)
        return "".join(self.text[start:end] for start, end in gaps)

    def passages(self) -> Iterator[str]:
        """The visible words of each."""
        start = 0
        for size in self.word_sizes:
            yield self.content_text[start : start + size]
            start += size + 1


def read_plain(text: str) -> FetchView:
    """Markdown and plain text are handed on as they are, and are all content."""
    if texts.is_binary(text):
        return FetchView.of("", (), (), ())
    lines = _LINE.findall(text)
    return FetchView.of(text, (line.start() for line in _LINE.finditer(text)), map(len, lines), lines)
