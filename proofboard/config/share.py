"""The parts of proofboard.yml that share cycles use."""

import re
import shlex
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from proofboard.config.presets import PRESETS, parse_preset
from proofboard.config.surfaces import parse_id, slug
from proofboard.evidence.records import formats, urls
from proofboard.evidence.records.brand import SAFE_ID
from proofboard.evidence.user_files import Strict
from proofboard.reports.share.records import MAX_HOSTS

MAX_PROMPT = 20_000
_SHELL_SYNTAX = re.compile(r"\|\|?|&&?|;|<|\d?>.*")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def id_for(text: str) -> str:
    """An id made from a text alone, so that it stays the same when a list is reordered."""
    text = unicodedata.normalize("NFKD", text)
    words = slug(re.sub("[\u0300-\u036f]", "", text))
    if len(words) <= 40 and re.fullmatch(r"[\w ,.?!'-]+", text, re.ASCII) and SAFE_ID.fullmatch(words):
        return words
    if len(words) > 33:
        words = words[:33].rpartition("-")[0]
    return f"{words}-{formats.digest(text)[:6]}".lstrip("-")


def parse_host(text: str) -> str:
    """The host name in a host, a host and port, a wildcard or a URL."""
    written = text.strip().removeprefix("*").removeprefix(".")
    if re.fullmatch(r"[0-9a-fA-F]*(:[0-9a-fA-F]*){2,}", written):  # an IPv6 address
        written = f"[{written}]"
    url = urls.normalize(urls.origin(written if "://" in written else f"https://{written}"))
    if not url:
        raise ValueError(f"{text[:80]!r} is not a host. Write one such as api.model.example")
    return urls.host(url)


def _words(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _arguments(value: Any) -> Any:
    if isinstance(value, list) and any(isinstance(word, dict) for word in value):
        raise ValueError('YAML reads bare braces or `: ` as a mapping. Put the word in quotes, as in "{prompt}"')
    if not isinstance(value, str):
        return value
    try:
        words = shlex.split(value.replace("\\\n", " "))
    except ValueError as error:
        raise ValueError("a quote is not closed. Close it, or write the command as a list") from error
    for word in words:
        if _SHELL_SYNTAX.fullmatch(word):
            raise ValueError(f"{word!r} needs a shell, and none is used. Put the line in a script, and name that")
    return words


def _runnable(words: list[str]) -> list[str]:
    if not words or not words[0]:
        raise ValueError('it is empty. Name a program, as in [my-agent, --print, "{prompt}"]')
    name, equals, _ = words[0].partition("=")
    if equals and _VARIABLE.fullmatch(name):
        raise ValueError(f"setting {name} here needs a shell, and none is used. Set it under the agent's `env`")
    if "{prompt}" in words[0]:
        raise ValueError("the prompt cannot be the program. Name the agent's program first")
    if "{prompt}" in "".join(words[2:3]) and re.fullmatch(r"(.*/)?(ba|da|k|z|fi)?sh -[a-z]*c", " ".join(words[:2])):
        raise ValueError(
            "a shell would run the prompt's text. Leave {prompt} out to get it on stdin, or pass it after the script"
        )
    return words


def _variables(pairs: dict[str, str]) -> dict[str, str]:
    for name in pairs:
        if not _VARIABLE.fullmatch(name):
            raise ValueError(
                f"{name!r} is not the name of an environment variable. Use letters, digits and underscores"
            )
    return pairs


def _seconds(value: Any) -> Any:
    found = re.fullmatch(r"([\d.]+) ?([smh])(?:ec|econd|in|inute|our)?s?", value) if isinstance(value, str) else None
    return float(found[1]) * {"s": 1, "m": 60, "h": 3600}[found[2]] if found else value


Hosts = Annotated[
    list[Annotated[str, AfterValidator(parse_host)]], Field(max_length=MAX_HOSTS), BeforeValidator(_words)
]
Seconds = Annotated[float, Field(gt=0, le=86_400), BeforeValidator(_seconds)]


class PromptEntry(Strict):
    """One of a market's `prompts`."""

    text: str = Field(min_length=1, max_length=MAX_PROMPT, pattern=r"^[^\x00]*$")
    id: Annotated[str, AfterValidator(parse_id)] = ""

    @model_validator(mode="before")
    @classmethod
    def _bare_text(cls, value: Any) -> Any:
        if isinstance(value, dict) and len(value) == 1:
            (key,) = value
            if " " in key:
                raise ValueError(f"YAML took the colon after {key[-40:]!r} for a key. Put the prompt in quotes")
        entry = {"text": value} if isinstance(value, str) else value
        if isinstance(entry, dict) and isinstance(entry.get("text"), str):
            return {"id": id_for(entry["text"].strip()), **entry}
        return entry


class AgentEntry(Strict):
    """One of the board's `agents`."""

    id: Annotated[str, AfterValidator(parse_id)]
    preset: Annotated[str, AfterValidator(parse_preset)] | None = None
    """Gives the other keys their defaults, and says how to read what the agent prints."""
    model: str | None = Field(default=None, pattern=r"^[^\s\x00-][^\x00]*$")
    ask_pick: bool = False
    """Whether each prompt ends with a request for a last line that names the pick."""
    command: Annotated[list[str], BeforeValidator(_arguments), AfterValidator(_runnable)] = []
    """Left out for an agent whose runs are only imported."""
    model_hosts: Hosts = []
    own_hosts: Hosts = []
    local: bool = False
    vendor_search: bool = False
    timeout: Seconds | None = None
    env: Annotated[dict[str, str], AfterValidator(_variables)] = {}

    @model_validator(mode="before")
    @classmethod
    def _with_preset(cls, value: Any) -> Any:
        if not isinstance(value, dict) or not isinstance(value.get("preset"), str):
            return value
        name = parse_preset(value["preset"].strip())
        preset = PRESETS[name]
        command = shlex.split(preset.command)
        if "model" in value:
            command += ["--model", str(value["model"])]
        hosts = {"model_hosts": preset.model_hosts, "own_hosts": preset.own_hosts}
        entry = {"id": name, "command": command, "ask_pick": True, "env": {}, **hosts, **value}
        if isinstance(entry["env"], dict):
            entry["env"] = preset.env | entry["env"]
        return entry

    @model_validator(mode="after")
    def _model_is_used(self) -> "AgentEntry":
        if self.model and self.command and not any(self.model in word for word in self.command):
            raise ValueError("`model` is passed only to a preset's own command. Put the model in `command` too")
        return self


class ShareSection(Strict):
    """The `share` section."""

    runs: int = Field(default=1, ge=1, le=1000)
    """How often each agent is given each prompt."""
    timeout: Seconds = 600
    parallel: int = Field(default=1, ge=1, le=32)
    push: bool = False
    """Whether new cycles are committed to the board's branch. Otherwise they stay in this clone."""
    publish: bool = False
    """Whether actions, share and gaps appear on the public site. It implies `push`."""

    @model_validator(mode="after")
    def _publishes_only_what_is_pushed(self) -> "ShareSection":
        if self.publish and not self.push and "push" in self.model_fields_set:
            raise ValueError("the site cites a published cycle's files, so `publish` needs `push`. Remove one of them")
        return self

    @property
    def is_private(self) -> bool:
        return not (self.push or self.publish)
