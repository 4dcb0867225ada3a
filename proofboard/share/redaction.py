"""Taking environment values and credentials out of a run before it is written anywhere."""

import base64
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote

from proofboard.evidence.records import urls
from proofboard.reports.share.records import MAX_ANSWER, AgentRun, Cycle, Install, Search, Transcript

MARK = "[redacted]"
_MAX_ERROR = 2000
_MAX_QUERY = 500
_SHORTEST_SECRET = 4
_SHORTEST_VALUE = 8
_SECRET_NAME = r"(?:key|token|secret|passw(?:or)?d|passphrase|credentials?|auth|cookie|signature)"
_SECRET_VARIABLE = re.compile(rf"{_SECRET_NAME}S?(?:_|\d|$)|(?:^|_)(?:PASS|PAT|DSN)(?:_|$)", re.I)
_SETTING = re.compile(r"true|false|none|null|auto|file|basic|bearer|oauth", re.I)
_SECRET_OPTION = re.compile(rf"--?[\w-]*{_SECRET_NAME}|--otp|--pass", re.I)
# In each, the first group is kept and the rest is the credential.
_CREDENTIALS = [
    re.compile(pattern)
    for pattern in (
        r"(://)[^\s/]{1,2000}(?=@)",
        r"(?i)([?&](?:sig|code|jwt|sas)=)[^\s&\"']+",
        r"(?i)((?:authorization|cookie)[\"']?: *[\"']?)[^\n\"']+",
        rf"(?i)({_SECRET_NAME}[\"']?(?:=|: *(?=[\"']|\S{{0,200}}\d)| = (?=[\"']))[\"']?)[^\s&\"']+",
        rf"(?i)(--[\w-]{{0,30}}{_SECRET_NAME} +)[^\s-]\S*",
        r"(\b[Bb]earer +)[\w.~+/=-]{12,}",
        r"()\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|npm_|pypi-Ag|hf_|xox[a-z]-|AIza)[\w-]{20,}",
        r"()\b(?:A[KS]IA[0-9A-Z]{16}|eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]*)",
        r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|\Z)",
    )
]


def secrets_in(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables whose names suggest a secret."""
    return {name: value for name, value in environment.items() if _SECRET_VARIABLE.search(name)}


def public_words(cycle: Cycle) -> set[str]:
    """The names and hosts that the board declares. They are never redacted, because attribution needs them."""
    words = {name for names in cycle.aliases.values() for name in names}
    for brand in cycle.brands:
        words |= {brand.id, brand.name, *(package.name for package in brand.packages)}
        for url in filter(None, (brand.home, brand.docs)):
            words |= {url, url.rstrip("/"), url.split("/")[2]}
    return words | {host for agent in cycle.agents for host in (*agent.model_hosts, *agent.own_hosts)}


class Redactor:
    """Replaces an environment's values, and anything that looks like a credential, with a mark."""

    def __init__(self, environment: Mapping[str, str], public: Iterable[str] = ()) -> None:
        self._public = {word.lower() for word in public}
        values = {name: text.strip() for name, text in environment.items() if text.strip().lower() not in self._public}
        secrets = {v for v in secrets_in(values).values() if len(v) >= _SHORTEST_SECRET and not _SETTING.fullmatch(v)}
        secrets |= {found for value in values.values() for found in re.findall(r"://[^\s/:]*:([^\s/]{4,})@", value)}
        forms = {form: re.escape(form) for value in secrets for form in _forms(value)}
        self._secrets = re.compile(_either(forms), re.I)
        # A secret goes wherever it stands, and another value only as a whole word. One may hold the other.
        whole_words = {
            value: rf"{re.escape(value)}(?<![^\W_].{{{len(value)}}})(?![^\W_])"
            for value in values.values()
            if len(value) >= _SHORTEST_VALUE
        }
        self._values = re.compile(_either(whole_words | forms), re.S)
        # A short value could be any word, so it goes only where it follows its variable's name.
        pairs = "|".join(rf"{re.escape(n)}[\"']?(?:=|: )[\"']?{re.escape(v)}" for n, v in environment.items() if v)
        self._pairs = re.compile(rf"\b(?:{pairs or '(?!)'})(?!\w)")

    def text(self, text: str) -> str:
        text = self._pairs.sub(lambda found: re.split("(?<=[=:])", found[0], maxsplit=1)[0] + MARK, text)
        text = self._values.sub(MARK, text)
        for pattern in _CREDENTIALS:
            text = pattern.sub(self._without_credential, text)
        return text

    def command(self, words: Sequence[str]) -> tuple[str, ...]:
        before = ["", *words]
        return tuple(MARK if _SECRET_OPTION.fullmatch(before[i]) else self.text(word) for i, word in enumerate(words))

    def run(self, run: AgentRun) -> AgentRun:
        """Redact a run, and then cut its long texts. Half a secret would not be recognised after the cut."""
        if wire := run.wire:
            hosts, unreached, install_hosts = map(self._hosts, (wire.hosts, wire.unreached, wire.install_hosts))
            wire = replace(wire, hosts=hosts, unreached=unreached, install_hosts=install_hosts)
        answer = self.text(run.answer[-2 * MAX_ANSWER :])
        error = self.text(run.error[-MAX_ANSWER:])
        return replace(
            run,
            answer=answer[-MAX_ANSWER:],
            cut=len(answer) > MAX_ANSWER,
            error=error[-_MAX_ERROR:],
            installs=tuple(map(self._install, run.installs)),
            wire=wire,
            transcript=run.transcript and self._transcript(run.transcript),
        )

    def _install(self, install: Install) -> Install:
        packages = tuple(name for name in install.packages if not self._secrets.search(name))
        return replace(install, command=self.command(install.command), packages=packages)

    def _transcript(self, transcript: Transcript) -> Transcript:
        return replace(
            transcript,
            fetches=tuple(replace(fetch, url=self._url(fetch.url)) for fetch in transcript.fetches),
            searches=tuple(
                Search(self.text(one.query)[:_MAX_QUERY], one.results and tuple(map(self._url, one.results)))
                for one in transcript.searches
            ),
            installs=tuple(map(self._install, transcript.installs)),
            model=transcript.model and self._secrets.sub(MARK, transcript.model),
        )

    def _url(self, url: str) -> str:
        """A URL without its query, where a signed link keeps its key."""
        return self._secrets.sub("redacted", urls.origin(url)) + self.text(urls.path(url))

    def _without_credential(self, found: re.Match[str]) -> str:
        """`Auth: Acme2` looks like a credential, and may be a recommendation."""
        value = found[0].removeprefix(found[1]).strip("*`.,;").lower()
        return found[0] if value in self._public else found[1] + MARK

    def _hosts(self, hosts: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({self._secrets.sub("redacted", host) for host in hosts}))


def _forms(secret: str) -> set[str]:
    raw = os.fsencode(secret)
    lines = {line for line in secret.splitlines() if len(line) >= _SHORTEST_VALUE}
    return {secret, quote(raw, safe=""), json.dumps(secret)[1:-1], base64.b64encode(raw).decode().rstrip("="), *lines}


def _either(patterns: Mapping[str, str]) -> str:
    """The longest text is tried first."""
    return "|".join(patterns[text] for text in sorted(patterns, key=len, reverse=True)) or "(?!)"
