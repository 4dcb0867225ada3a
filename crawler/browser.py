"""Renders a page in the Chromium on PATH. The browser has no network of its own: the crawler fetches for it."""

import contextlib
import importlib.util
import os
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from proofboard.crawler.exchange import Exchange, RequestFailed
from proofboard.crawler.settings import MAX_BODY
from proofboard.evidence.programs import find_program
from proofboard.evidence.readers.html import read_page
from proofboard.evidence.readers.shells import shell_sign
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import ErrorCause, Fetch

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Route

MAX_REQUESTS = 30
_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_NEEDED = ("document", "script", "xhr", "fetch")
_PASSED_HEADERS = ("content-type", "access-control-allow-origin")
_QUIET_MS = 500
_FLAGS = [
    # What interception cannot see, such as WebSockets and WebRTC, finds no name and no address.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--no-proxy-server",
]
_HOW = "Install Proofboard with its `browser` extra, and put Chromium on PATH."
_one_at_a_time = threading.Lock()

Load = Callable[[str], tuple[Fetch, bytes]]


def render(url: str, load: Load, user_agent: str, timeout: float) -> Exchange:
    """The page's DOM once its scripts have run."""
    executable = next(filter(None, map(find_program, _NAMES)), None)
    if not executable or not importlib.util.find_spec("playwright"):
        raise RequestFailed(ErrorCause.SERVICE_OFF, f"The browser is off. {_HOW}")
    from playwright.sync_api import Error, sync_playwright

    visit = _Visit(load, timeout)
    sandbox = not (hasattr(os, "geteuid") and os.geteuid() == 0)  # Chromium has none as root
    try:
        with _one_at_a_time, sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=executable, args=_FLAGS, chromium_sandbox=sandbox)
            dom = visit.run(chromium, url, user_agent)
    except Error as error:
        reason = "could not finish the page" if visit.began else "did not start"
        raise RequestFailed(ErrorCause.SERVICE_FAILED, f"The browser {reason}. {_HOW}") from error
    if visit.missed and shell_sign(read_page(dom)):
        needed = visit.missed[0].partition("?")[0]  # a script may have put a token in the query
        raise RequestFailed(ErrorCause.SERVICE_FAILED, f"The page needs {needed}, which the crawler could not fetch.")
    data = dom.encode(errors="replace")
    return Exchange(200, (("Content-Type", "text/html; charset=utf-8"),), data[:MAX_BODY], len(data) > MAX_BODY)


class _Visit:
    def __init__(self, load: Load, timeout: float) -> None:
        self._load = load
        self._timeout = timeout
        self._fetching = 0.0
        self._requests = 0
        self.began = False
        self.missed: list[str] = []

    def run(self, chromium: "Browser", url: str, user_agent: str) -> str:
        from playwright.sync_api import Error

        self.began = True
        context = chromium.new_context(user_agent=user_agent, service_workers="block", accept_downloads=False)
        context.route("**/*", self._serve)
        page = context.new_page()
        start = time.monotonic()
        page.goto(url, wait_until="commit", timeout=self._timeout * 1000)
        seen = -1
        # Waiting for our own polite pace is not the page's time.
        while seen != self._requests and time.monotonic() - start - self._fetching < self._timeout:
            seen = self._requests
            with contextlib.suppress(Error):
                page.wait_for_load_state("load", timeout=_QUIET_MS)
            page.wait_for_timeout(_QUIET_MS)
        # Unlike page.content(), this has a time limit, which a script that never ends would otherwise outlast.
        dom = page.wait_for_function("document.documentElement.outerHTML", timeout=self._timeout * 1000)
        return str(dom.json_value())

    def _serve(self, route: "Route") -> None:
        request = route.request
        url = urls.normalize(request.url)
        if not url or request.resource_type not in _NEEDED:
            return route.abort()
        if request.method != "GET" or self._requests >= 2 * MAX_REQUESTS:
            self.missed.append(url)
            return route.abort()
        self._requests += 1
        began = time.monotonic()
        fetch, body = self._load(url)
        self._fetching += time.monotonic() - began
        if fetch.error or fetch.cut:
            self.missed.append(url)
            return route.abort()
        headers = {name: fetch.header(name) for name in _PASSED_HEADERS if fetch.header(name)}
        return route.fulfill(status=fetch.status, headers=headers, body=body)
