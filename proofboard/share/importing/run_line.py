"""The shape of one imported run."""

import re
import shlex
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from proofboard.config.share import MAX_PROMPT, Hosts
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.user_files import Strict
from proofboard.reports.share.records import Install, RunStatus
from proofboard.share.capture.installs import INSTALLERS, parse_install

_STATUSES = {
    **dict.fromkeys(("ok", "success", "succeeded", "completed", "done"), "ok"),
    **dict.fromkeys(("crashed", "failed", "error"), "crashed"),
    **dict.fromkeys(("timeout", "timed_out"), "timeout"),
    "no_answer": "no_answer",
}


def plain_key(key: str) -> str:
    """A key in snake case, so that `Exit Code`, `exitCode` and `exit-code` are all `exit_code`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]+", "_", key.strip()).lower()


def _status(text: Any) -> str:
    key = plain_key(str(text))
    if key not in _STATUSES:
        raise ValueError(f"{key[:40]!r} is not a status. {suggest(key, set(_STATUSES.values()))}")
    return _STATUSES[key]


def _reject_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("write the exit code as a number, with 0 for success")
    return value


def _with_zone(moment: datetime) -> datetime:
    if not 2000 < moment.year < 9000:
        raise ValueError("this is not the time of a run. Write one such as 2026-12-25T06:00:00Z")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _split(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if len(value) > MAX_PROMPT:
        raise ValueError(f"it is longer than {MAX_PROMPT:,} characters, the limit. Give the install command alone")
    words = shlex.split(re.sub(r"\s(?:\d?>>?|&>)\s*\S+", "", value), comments=True)
    if any(word in ("&&", "||", "|") or word.endswith(";") for word in words):
        raise ValueError("this joins several commands, so the exit code may be another's. Give the install alone")
    return words


ExitCode = Annotated[int, BeforeValidator(_reject_boolean)]


class _Lenient(Strict):
    """Other tools add keys of their own, and write null or nothing for what they lack."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _plain_keys(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        stated = {key: item for key, item in value.items() if item is not None and (item != "" or key == "answer")}
        return {plain_key(key): _without_surrogates(item) for key, item in stated.items()}


def _without_surrogates(item: Any) -> Any:
    """A text that was cut in the middle of an emoji holds half a surrogate pair."""
    return item.encode(errors="replace").decode() if isinstance(item, str) else item


class InstallLine(_Lenient):
    """One install command of an imported run."""

    command: Annotated[list[str], BeforeValidator(_split)]
    exit_code: ExitCode | None = None
    hosts: Hosts = []

    @model_validator(mode="before")
    @classmethod
    def _bare_command(cls, value: Any) -> Any:
        return {"command": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _is_an_install(self) -> "InstallLine":
        if not self.install:
            raise ValueError(f"this is no install command of {', '.join(INSTALLERS)}. Leave it out")
        return self

    @property
    def install(self) -> Install | None:
        return parse_install(self.command, self.exit_code)


class RunLine(_Lenient):
    """One line of an import file."""

    agent: str = Field(min_length=1, max_length=200)
    prompt: str | None = Field(default=None, min_length=1, max_length=MAX_PROMPT)
    prompt_id: str | None = Field(default=None, min_length=1, max_length=200)
    market: str | None = None
    answer: str | None = None
    status: Annotated[RunStatus, BeforeValidator(_status)] | None = None
    exit_code: ExitCode | None = None
    time: Annotated[datetime, AfterValidator(_with_zone)] | None = None
    hosts: Hosts | None = None
    installs: list[InstallLine] = Field(default=[], max_length=1000)
    model_hosts: Hosts | None = None
    own_hosts: Hosts | None = None
    local: bool | None = None
    vendor_search: bool | None = None

    @model_validator(mode="after")
    def _has_required_keys(self) -> "RunLine":
        if not self.prompt and not self.prompt_id:
            raise ValueError("the key 'prompt' is missing. Add the prompt's text")
        if self.answer is None and self.outcome == "no_answer" and not self.status:
            raise ValueError('the key \'answer\' is missing. Add it, or for a failed run add "status": "crashed"')
        return self

    @property
    def outcome(self) -> RunStatus:
        if self.status and self.status != "ok":
            return self.status
        if self.exit_code:
            return "crashed"
        return "ok" if self.answer or self.installs else "no_answer"
