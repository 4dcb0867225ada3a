"""Recording one run: the environment that sends an agent's traffic to the proxy and its installs to the shim."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from proofboard.crawler.settings import Settings
from proofboard.evidence.records import urls
from proofboard.reports.share.attribution.brands import within
from proofboard.reports.share.records import Cycle, DeclaredAgent, Install, Wire
from proofboard.share.capture import shim
from proofboard.share.capture.installs import INSTALLERS, parse_install
from proofboard.share.capture.proxy import RecordingProxy, recording

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Recorder:
    """The proxies and the install log of one run, and the environment that makes an agent use them."""

    environment: dict[str, str]
    log: Path
    browsing: RecordingProxy
    installing: RecordingProxy
    """Install commands get a proxy of their own, which tells a registry's hosts and mirrors from the web."""

    def wire(self) -> Wire:
        web = self.browsing
        routed = web.routed or self.installing.routed
        return Wire(web.hosts(reached=True), web.hosts(reached=False), self.installing.hosts(reached=True), routed)

    def installs(self) -> tuple[Install, ...]:
        found: dict[str, Install | None] = {}
        with suppress(OSError):
            for line in self.log.read_bytes().splitlines():
                with suppress(ValueError, LookupError, TypeError):  # a kill can cut the last line short
                    entry = json.loads(line)
                    exit_code = None if entry["exit_code"] is None else int(entry["exit_code"])
                    found[entry["id"]] = parse_install(entry["command"], exit_code, entry["listed"])
        return tuple(filter(None, found.values()))


@contextmanager
def recording_run(
    folder: Path, settings: Settings, cycle: Cycle, agent: DeclaredAgent, environment: Mapping[str, str]
) -> Iterator[Recorder]:
    """Start a run's proxies, and write its installer wrappers into `folder`."""
    own_hosts = (*agent.model_hosts, *agent.own_hosts)
    declared = {*own_hosts, *(urls.host(url) for brand in cycle.brands for url in (brand.home, brand.docs) if url)}
    # The agent's own dev server or local model is not the web, unless the board says that something is there.
    direct = ",".join(host for host in _LOOPBACK if host not in declared)
    shims = folder / "shims"
    log = folder / "installs.jsonl"
    _write_shims(shims, environment.get("PATH", os.defpath))
    log.touch()
    with (
        recording(settings, lambda host: within(host, own_hosts)) as browsing,
        recording(settings, lambda host: True) as installing,  # a company's mirror is often private
    ):
        added = {
            **dict.fromkeys(shim.PROXY_VARIABLES, browsing.origin),
            **dict.fromkeys(("no_proxy", "NO_PROXY", "npm_config_noproxy"), direct),
            "NODE_USE_ENV_PROXY": "1",
            "PATH": os.pathsep.join([str(shims), environment.get("PATH", os.defpath)]),
            "PYTHONPATH": os.pathsep.join(filter(None, [str(shims), environment.get("PYTHONPATH")])),
            shim.LOG: str(log),
            shim.PROXY: installing.origin,
        }
        yield Recorder({**environment, **added}, log, browsing, installing)


def _write_shims(folder: Path, path: str) -> None:
    folder.mkdir()
    script = shutil.copyfile(shim.__file__, folder / "sitecustomize.py")
    for name in (*INSTALLERS, "pip3"):
        if shutil.which(name, path=path):  # an agent must not find an installer that the machine lacks
            line = shlex.join([sys.executable, "-I", "-S", str(script), name])
            (folder / name).write_text(f'#!/bin/sh\nexec {line} "$@"\n', encoding="utf-8")
            (folder / name).chmod(0o700)
