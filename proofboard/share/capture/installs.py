"""Which packages an install command asks for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from proofboard.config.surfaces import parse_package
from proofboard.evidence.records import services, urls
from proofboard.reports.share.records import Install

_VERBS = {
    "pip": ("install",),
    "uv": ("pip install", "pip sync", "tool install", "add", "sync"),
    "npm": ("install", "i", "add", "ci"),
    "pnpm": ("install", "i", "add"),
    "yarn": ("install", "add", "global add"),
}
INSTALLERS = tuple(_VERBS)
_INSTALLS_NOTHING = {"-h", "--help", "--version", "--dry-run", "--package-lock-only", "--lockfile-only", "--no-sync"}
# The options whose value is a word of its own, which must not be taken for a package.
_TAKES_VALUE = {
    "pypi": re.compile(
        r"-[rctifbpCP]|--(requirements?|constraints?|overrides?|target|prefix|root|src|platform|implementation|abi"
        r"|python(-version|-platform)?|(extra-)?index(-url|-strategy)?|default-index|find-links|(no|only)-binary"
        r"|(upgrade|prerelease|resolution)(-strategy|-package)|prerelease|resolution|config-settings?|progress-bar"
        r"|root-user-action|report|log|proxy|retries|timeout|exists-action|trusted-host|(client-)?cert|cache-dir"
        r"|use-(feature|deprecated)|keyring-provider|group|extra|optional|package|project|directory|script|color"
        r"|link-mode|exclude-newer|reinstall-package|branch|tag|rev|marker|config-file)"
    ),
    "npm": re.compile(
        r"-[CF]|--(registry|prefix|workspace|filter|dir|cwd|tag|omit|include|cache|loglevel|reporter|userconfig|scope"
        r"|install-strategy|(https-)?proxy|cafile|otp|cpu|os|before|(store|modules|cache)-(dir|folder)|network-timeout)"
    ),
}
_ARCHIVE = re.compile(r".*\.(tar\.gz|tgz|zip|txt|in|toml)")


def parse_install(command: Sequence[str], exit_code: int | None, listed: Iterable[str] = ()) -> Install | None:
    """Read an install command, or return None. `listed` is what its requirements files or package.json hold."""
    words = _from_installer(list(command))
    if not words or not _INSTALLS_NOTHING.isdisjoint(words):
        return None
    tool = words[0]
    registry = "pypi" if tool in ("pip", "uv") else "npm"
    plain = list(_positionals(words[1:], registry, tool))
    verbs = [verb.split() for verb in _VERBS[tool]]
    verb = next((verb for verb in verbs if plain[: len(verb)] == verb), [])
    is_bare_yarn = tool == "yarn" and not plain
    if not verb and not is_bare_yarn:
        return None
    specs = plain[len(verb) :]
    if registry == "pypi" or not specs:
        specs += [line.strip().removeprefix("-e ").partition(" #")[0] for line in listed]
    packages = dict.fromkeys(filter(None, (_package(spec, registry) for spec in specs)))
    return Install(tuple(command), exit_code, tuple(packages))


def _from_installer(words: list[str]) -> list[str]:
    """The command from the installer's name on, without `sudo`, `python -m`, `uv run` and the like."""
    for place, word in enumerate(words):
        name = word.rpartition("/")[2].removesuffix(".exe").rstrip("0123456789.").removeprefix("-m")
        if name in _VERBS and words[place + 1 : place + 2] != ["run"]:
            return [name, *words[place + 1 :]]
        if not re.fullmatch(r"sudo|env|corepack|python|py|uv|run|-.*|\w+=.*|", name) and "=" not in word:
            break
    return []


def _positionals(words: list[str], registry: str, tool: str) -> Iterator[str]:
    rest = iter(words)
    for word in rest:
        if _TAKES_VALUE[registry].fullmatch(word) or (tool, word) == ("npm", "-w"):
            next(rest, None)
        elif not word.startswith("-"):
            yield word


def _package(spec: str, registry: str) -> str | None:
    address = re.search(r"(?:https?|ssh|git)://(\S+)", spec.replace("github:", f"{services.GITHUB}/"))
    url = urls.normalize(f"https://{address[1]}") if address else None
    if url and services.is_shared(url):
        repository = services.repository_at(re.sub("@.*", "", url))
        return repository and f"github:{repository.lower()}"
    if registry == "npm":
        found = re.fullmatch(r"((?:@[^/@]+/)?[^/@:]+)(?:@[^:/]*)?", spec.rpartition("npm:")[2])
    elif spec.endswith(".whl") and address:
        found = re.search(r"/([^/-]+)-[^/]+$", spec)
    else:
        found = re.fullmatch(r"([\w.-]+)(?:\s*[\[<>=!~;(].*|@[\w.]+|\s+\\)?", spec.strip())
    if found and not _ARCHIVE.fullmatch(found[1]) and not found[1].endswith(".whl"):
        with suppress(ValueError):
            return str(parse_package(f"{registry}:{found[1]}"))
    return None
