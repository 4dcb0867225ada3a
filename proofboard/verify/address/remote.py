"""A board's repository on a server: which ones git may be pointed at, and running git with nothing of the user's."""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from proofboard.crawler import ip_addresses
from proofboard.crawler.exchange import RequestFailed
from proofboard.crawler.routes import Routes, forwarding_headers
from proofboard.crawler.settings import proxy_of_environment
from proofboard.crawler.transport import authorities
from proofboard.evidence.records import urls
from proofboard.evidence.records.errors import BadInput, CannotRun
from proofboard.evidence.store.git_command import git_command, git_failure
from proofboard.verify.address.web import Web

Settings = Sequence[tuple[str, str]]
NAME = "board"
_ADVERTISEMENT = "/info/refs?service=git-upload-pack"
_OR_YOUR_OWN = "If you trust it, give it or a clone of it with --repository."
# Git finds logins through its settings, its home folder and other variables, so it gets only these.
_KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "LD_LIBRARY_PATH", "GIT_EXEC_PATH")
_SETTINGS = {
    f"remote.{NAME}.promisor": "true",
    f"remote.{NAME}.partialCloneFilter": "tree:0",
    "http.followRedirects": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "60",
    "http.schannelUseSSLCAInfo": "true",
    "maintenance.auto": "false",
}
_REFS = re.compile(rb"001e# service=git-upload-pack\n|(?P<id>[0-9a-f]{40,64})\trefs/")
"""How a git server begins its answer, or else a host of plain files."""
_LOOKUP_SECONDS = 20
_WATCH_SECONDS = 0.2


@dataclass(frozen=True)
class Remote:
    """A repository that has answered at an address which git may use."""

    url: str
    object_format: str
    _settings: Settings
    _protocol: str
    _proxy: str | None

    def with_settings(self, more: Settings) -> Self:
        return replace(self, _settings=(*self._settings, *more))

    def git(self, folder: Path, arguments: Sequence[str], lines: Sequence[str], watch: Callable[[], None]) -> None:
        """Run git in our own repository, with `lines` as its input. `watch` ends it by raising."""
        with tempfile.TemporaryDirectory(prefix="proofboard-git-", ignore_cleanup_errors=True) as home:
            given, said = Path(home, "input"), Path(home, "errors")
            given.write_bytes("".join(f"{line}\n" for line in lines).encode())
            with given.open("rb") as stdin, said.open("wb") as stderr:
                process = subprocess.Popen(
                    git_command(arguments),
                    cwd=folder,
                    env=self._environment(home),
                    stdin=stdin,
                    stdout=subprocess.DEVNULL,
                    stderr=stderr,
                    start_new_session=True,
                )
            _wait(process, watch)
            if process.returncode:
                with said.open("rb") as errors:
                    raise git_failure(arguments, errors.read(2000))

    def _environment(self, home: str) -> dict[str, str]:
        environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ} | {
            "HOME": home,
            "GIT_DIR": ".",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_NO_LAZY_FETCH": "1",  # with a host of plain files, each fetch would start another
            "GIT_ALLOW_PROTOCOL": self._protocol,
            "GIT_SSL_CAINFO": authorities(),
            "GIT_CONFIG_COUNT": str(len(self._settings)),
        }
        for number, (key, value) in enumerate(self._settings):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return environment | ({"all_proxy": self._proxy} if self._proxy else {})


def named_by_page(named: str | None, web: Web) -> Remote:
    """Only an https repository on a public host, unless the user typed or routed that origin."""
    if not named:
        raise CannotRun(
            "The page names no repository. Ask its publisher for the address or for a clone, "
            "and give that with --repository."
        )
    url = urls.normalize(named)
    if not url or _has_login(named):
        raise CannotRun(f"The page names the repository {named!r}, which is no plain https address. {_OR_YOUR_OWN}")
    return _reach(url, web, None)


def typed_by_user(typed: str, web: Web) -> Remote:
    """It is asked directly, unless a route names its very origin."""
    url = urls.normalize(typed)
    if not url or _has_login(typed):
        raise BadInput(
            "--repository takes a folder, or an https address with no login. Clone any other repository yourself."
        )
    routes = Routes({source: target for source, target in web.routes.table.items() if source != "*"})
    return _reach(url, replace(web, routes=routes, typed_origins=frozenset({urls.origin(url)})), urls.origin(url))


def _has_login(url: str) -> bool:
    return "@" in urlsplit(url.strip()).netloc


def _reach(url: str, web: Web, typed_origin: str | None) -> Remote:
    """We follow the repository's redirects ourselves, since git would follow them anywhere."""

    def check(asked: str) -> None:
        origin = urls.origin(asked)
        if origin != typed_origin and not origin.startswith("https://"):
            raise CannotRun(f"The repository is at {origin}, which is not https. {_OR_YOUR_OWN}")
        if urls.is_private(asked) and origin not in (*web.typed_origins, *web.routes.table):
            raise CannotRun(f"The repository is at {origin}, which is a private address. {_OR_YOUR_OWN}")

    ended, answer = web.get(urls.without_query(url).rstrip("/") + _ADVERTISEMENT, check)
    if answer.status == 429 or answer.status >= 500:
        raise CannotRun(f"{url} answered with status {answer.status}. Try again later.")
    refs = _REFS.match(answer.body)
    if answer.status != 200 or not refs or not ended.endswith(_ADVERTISEMENT):
        said = "answered with another page" if answer.status == 200 else f"answered with status {answer.status}"
        raise CannotRun(
            f"{url} did not answer as a public git repository does: it {said}. No login is ever sent. "
            "If you have a clone, give its folder with --repository."
        )
    url = ended.removesuffix(_ADVERTISEMENT)
    routed = web.routes.target(url)
    proxy = None if routed else proxy_of_environment()
    settings = [*_SETTINGS.items(), (f"remote.{NAME}.url", routed or url)]
    if routed:
        settings += [("http.extraHeader", f"{name}: {value}") for name, value in forwarding_headers(url).items()]
    elif not proxy and urls.origin(url) not in web.typed_origins:
        settings.append(("http.curloptResolve", _public_addresses(url)))
    is_sha256 = b"object-format=sha256" in answer.body or len(refs["id"] or "") == 64
    return Remote(url, "sha256" if is_sha256 else "sha1", settings, urlsplit(routed or url).scheme, proxy)


def _public_addresses(url: str) -> str:
    """In curl's form. Left to look the name up again, git could be given a private address."""
    host, port = urls.host(url), urlsplit(url).port or 443
    try:
        found = ip_addresses.permitted(host, port, time.monotonic() + _LOOKUP_SECONDS, allow_private=False)
    except RequestFailed:
        raise CannotRun(f"The repository's host, {host}, has no public address. {_OR_YOUR_OWN}") from None
    return f"{host}:{port}:{','.join(f'[{one}]' if ':' in one else one for one in found)}"


def _wait(process: "subprocess.Popen[bytes]", watch: Callable[[], None]) -> None:
    try:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_WATCH_SECONDS)
            watch()
    finally:
        if process.returncode is None:
            if hasattr(os, "killpg"):  # git downloads and unpacks in processes of its own
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()
