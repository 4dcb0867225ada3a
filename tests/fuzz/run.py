"""Fuzzes each parser with atheris: `run.py SECONDS [TARGET]`. A find lands in finds/, where the tests replay it."""

import subprocess
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["proofboard"], enable_loader_override=False):
    from support import guard
    from support.fuzz_targets import TARGETS

guard.install()
seconds, *chosen = sys.argv[1:]
if not chosen:
    codes = [subprocess.run([sys.executable, __file__, seconds, target.__name__]).returncode for target in TARGETS]
    sys.exit(max(codes))

target = next(target for target in TARGETS if target.__name__ == chosen[0])
(finds := Path(__file__).parent / "finds").mkdir(exist_ok=True)
with tempfile.TemporaryDirectory() as corpus:
    (Path(corpus) / "seed").write_bytes(TARGETS[target])
    limits = [f"-max_total_time={seconds}", "-timeout=5", "-rss_limit_mb=1024", "-max_len=4096", "-verbosity=0"]
    atheris.Setup(
        [sys.argv[0], corpus, *limits, "-print_final_stats=1", f"-artifact_prefix={finds}/{chosen[0]}-"], target
    )
    atheris.Fuzz()
