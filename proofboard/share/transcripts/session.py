"""What every transcript reader fills in."""

import math
from dataclasses import dataclass, field
from typing import Any

from proofboard.evidence.records import urls
from proofboard.reports.share.records import Install, PageFetch, RunStatus, Search, Transcript
from proofboard.share.transcripts import shell

_CUT_SHORT = "The transcript ends before the agent's final answer."


@dataclass
class Session:
    """One run, as its agent's transcript tells it."""

    preset: str
    answer: str = ""
    """The final answer alone, without the narration between tool calls."""
    ended: bool = False
    error: str = ""
    prompt: str | None = None
    started_at: str | None = None
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    fetches: list[PageFetch] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    installs: list[Install] = field(default_factory=list)
    opaque_tools: list[str] = field(default_factory=list)

    def add_fetch(self, url: Any, ok: bool | None) -> None:
        if address := urls.normalize(text(url)):
            self.fetches.append(PageFetch(address, ok))

    def add_search(self, query: Any, results: list[Any] | None) -> None:
        """`results` is None where the transcript does not show them."""
        found = None if results is None else tuple(dict.fromkeys(filter(None, map(urls.normalize, map(text, results)))))
        self.searches.append(Search(text(query), found))

    def add_command(self, line: Any, exit_code: Any, output: Any) -> None:
        """Note the installs and the downloads in a shell command. `exit_code` is None where it is not shown."""
        commands = shell.split(text(line), None if exit_code is None else int(exit_code))
        self.installs += shell.installs(commands, text(output or ""))
        for url, ok in shell.downloads(commands):
            self.add_fetch(url, ok)

    def add_usage(self, input_tokens: int, output_tokens: int, cost_usd: Any = None) -> None:
        """A count of zero is one that the transcript did not give."""
        self.input_tokens = (self.input_tokens or 0) + input_tokens or None
        self.output_tokens = (self.output_tokens or 0) + output_tokens or None
        if cost_usd is not None and math.isfinite(float(cost_usd)):
            self.cost_usd = round((self.cost_usd or 0) + float(cost_usd), 8)

    @property
    def failure(self) -> str:
        """Why the run failed, or nothing."""
        return self.error or ("" if self.ended else _CUT_SHORT)

    @property
    def status(self) -> RunStatus:
        if self.failure:
            return "crashed"
        return "ok" if self.answer.strip() or self.installs else "no_answer"

    def transcript(self) -> Transcript:
        """The part that is stored with the run."""
        return Transcript(
            self.preset,
            tuple(dict.fromkeys(self.fetches)),
            tuple(self.searches),
            tuple(self.installs),
            tuple(dict.fromkeys(self.opaque_tools)),
            self.model,
            self.input_tokens,
            self.output_tokens,
            self.cost_usd,
        )


def text(value: Any) -> str:
    """A value that must be text. Half a surrogate pair, from a cut emoji, is replaced."""
    if not isinstance(value, str):
        raise TypeError(f"{type(value).__name__} in place of text")
    return value.encode(errors="replace").decode()


def total(counts: Any, *keys: str) -> int:
    """The sum of those counts that are present."""
    return sum(int(counts.get(key) or 0) for key in keys)
