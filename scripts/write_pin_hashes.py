"""Adds the hashes of the installed engine's pins to those that `reproduce` checks its downloads against."""

import json
from pathlib import Path

import requests

from proofboard.checks.method.engine import REQUIREMENTS, engine_files
from proofboard.evidence.records import services

HASHES = Path(__file__).parents[1] / "proofboard/verify/data/pins.json"


def wheel_hashes(pin: str) -> list[str]:
    """The SHA-256 of each wheel of one version, for every system."""
    name, version = pin.split("==")
    accept = {"Accept": "application/vnd.pypi.simple.v1+json"}
    answer = requests.get(f"{services.PYPI}/simple/{name}/", headers=accept, timeout=60)
    answer.raise_for_status()
    wheels = [file for file in answer.json()["files"] if file["filename"].endswith(".whl")]
    return sorted(file["hashes"]["sha256"] for file in wheels if file["filename"].split("-")[1] == version)


if __name__ == "__main__":
    known = json.loads(HASHES.read_text())
    for pin in engine_files()[REQUIREMENTS].decode().split():
        known[pin] = known.get(pin) or wheel_hashes(pin)
    HASHES.write_text(json.dumps(known, indent=1, sort_keys=True) + "\n")
