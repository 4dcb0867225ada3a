"""Prints each figure beside its baseline and its target. It takes names, --scale=SHARE and --smoke."""

import os
import sys
import time

from bench import address, baselines, building, cluster, crawls, peers, reading, report, reproduce, share, year
from validity import offline

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(
            crawls.quick,
            crawls.readers,
            crawls.sampled,
            peers.audit,
            peers.cpu,
            crawls.floor,
            crawls.workers,
            crawls.thousand,
        ),
        *(cluster.cluster, crawls.heavy, crawls.survey, year.churn, year.history, crawls.registries),
        *(reproduce.reproduce, reading.reading, building.build, address.address, share.share),
    )
}

chosen = [name for name in sys.argv[1:] if name != "--smoke" and not name.startswith("--scale=")] or list(BENCHMARKS)
if unknown := set(chosen) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {min(unknown)!r}. Use any of: {', '.join(BENCHMARKS)}.")
if not offline.is_inside():  # nothing can be installed from inside
    baselines.commands()
    if {"audit", "cpu"} & set(chosen):
        baselines.geo_check()
        baselines.afdocs()
offline.enter()
print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, load {os.getloadavg()[0]:.1f}")
for name in chosen:
    began = time.monotonic()
    BENCHMARKS[name]()
    print(f"({name} took {time.monotonic() - began:.0f} s)\n", flush=True)
sys.exit(1 if report.missed else 0)
