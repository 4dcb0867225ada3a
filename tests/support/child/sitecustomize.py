"""Puts the network guard into every Python process that a test or benchmark starts."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).parent.parent / "guard.py"))["install"]()
