"""How much one check may download, and how long it may take."""

import time

from proofboard.evidence.records.errors import CannotRun

MEGABYTE = 1_000_000


class Limits:
    """Counts from when it is made. Each method raises CannotRun once its limit is passed."""

    def __init__(self, megabytes: float, seconds: float) -> None:
        self._megabytes = megabytes
        self._seconds = seconds
        self._deadline: float | None = time.monotonic() + seconds
        self.downloaded = 0
        """The bytes of the repository that this check has fetched."""

    def check_time(self) -> None:
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise CannotRun(f"The check was stopped after {self._seconds:g} seconds. --max-time allows it more.")

    def check_size(self, size: int) -> None:
        if size > self._megabytes * MEGABYTE:
            raise CannotRun(
                f"The check was stopped, since it needs over {self._megabytes:g} MB of the repository. "
                "--max-size allows it more."
            )

    def stop_the_clock(self) -> None:
        self._deadline = None
