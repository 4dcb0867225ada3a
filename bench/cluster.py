"""A crawl on two Dask workers that share no network namespace and no folder with it, against two local workers.

The benchmarks run in a namespace of their own. Each worker gets another, joined to that one by a veth pair.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from bench.measure import DEVELOPED, environment, run
from bench.report import brand_count, report, size
from bench.world import crawled, reports_id, world
from validity import offline

_HUB = "10.77.0.1"
_SCHEDULER = f"tcp://{_HUB}:8786"
_DASK = (sys.executable, "-P", "-m", "dask")
# In the worker's namespaces: wait for the link, and cover the folder that holds the boards with an empty one.
_WORKER = """
until ip link show "$LINK" >/dev/null 2>&1; do sleep 0.05; done
ip link set lo up && ip address add "$ADDRESS/24" dev "$LINK" && ip link set "$LINK" up &&
ip route add default via "$GATEWAY" && mount -t tmpfs tmpfs "$HIDDEN" && cd "$HIDDEN" &&
exec "$@" --host "$ADDRESS" --local-directory "$HIDDEN"
"""


def cluster() -> None:
    offline.require()
    brands = brand_count(1000, 4)
    delay = size(1, 0)
    run("ip", "address", "replace", f"{_HUB}/32", "dev", "lo")
    with world(also_at=f"{_HUB}:8080") as site:
        here = site.board("local", brands, delay=delay)
        local = crawled(here, "--workers", 2, command=DEVELOPED)
        with ExitStack() as stack:
            stack.enter_context(_running(*_DASK, "scheduler", "--host", _HUB, "--no-dashboard"))
            for number in (1, 2):
                stack.enter_context(_worker(number, str(site.folder)))
            wait = f"from distributed import Client; Client({_SCHEDULER!r}).wait_for_workers(2, timeout=120)"
            run(sys.executable, "-P", "-c", wait)
            there = site.board("dask", brands, delay=delay)
            remote = crawled(there, "--cluster", _SCHEDULER, command=DEVELOPED)
        same = reports_id(here) == reports_id(there)
        gap = site.shortest_gap()
    report(
        f"{brands:,} brands on two Dask workers, 100 KB pages, {delay} s delay",
        f"{remote.seconds:.1f} s: {remote.seconds / local.seconds:.2f} x two local workers' {local.seconds:.1f} s, "
        f"with {'the same' if same else 'OTHER'} reports. Shortest gap in the log: {gap:.3f} s",
        "1.3 x, with the same reports",
        same and remote.seconds <= 1.3 * local.seconds,
    )


@contextmanager
def _worker(number: int, hidden: str) -> Iterator[None]:
    link = f"worker{number}"
    gateway = f"10.77.{number}.1"
    variables = {"LINK": link, "ADDRESS": f"10.77.{number}.2", "GATEWAY": gateway, "HIDDEN": hidden}
    command = (*_DASK, "worker", _SCHEDULER, "--nworkers", 1, "--no-nanny", "--no-dashboard", "--memory-limit", 0)
    with _running("unshare", "--net", "--mount", "sh", "-c", _WORKER, "sh", *command, **variables) as process:
        time.sleep(0.5)  # until it has its namespaces
        run("ip", "link", "add", f"hub{number}", "type", "veth", "peer", "name", link, "netns", process.pid)
        run("ip", "address", "add", f"{gateway}/24", "dev", f"hub{number}")
        run("ip", "link", "set", f"hub{number}", "up")
        yield


@contextmanager
def _running(*command: object, **variables: str) -> Iterator[subprocess.Popen[bytes]]:
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), env=environment() | variables, stdout=log, stderr=log)
        try:
            yield process
        except BaseException:
            log.seek(0)
            print(log.read().decode(errors="replace")[-2000:], file=sys.stderr)
            raise
        finally:
            process.kill()
            process.wait()
