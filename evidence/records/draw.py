"""The record of how one visit drew its sample of a brand's docs."""

from dataclasses import dataclass
from typing import Self

from proofboard.evidence.records.formats import Json


@dataclass(frozen=True)
class Draw:
    """The seed and size of an even sample, and what the visit knew of the sample before it."""

    board_seed: str
    board_size: int
    """The board's two settings at the time."""
    seed: str
    size: int
    """Less than the board's size when the budget of requests was too small for that."""
    previous: tuple[str, ...] = ()
    """The pages of the last sample, each after the source that named it."""
    tenths: int | None = None
    """What the pages earned when they were drawn, or at their lowest since. None if they are drawn now."""
    replaced_seed: str | None = None
    """The seed that the visit began with, if those pages had risen and it drew anew."""

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(
            str(data["board_seed"]),
            int(data["board_size"]),
            str(data["seed"]),
            int(data["size"]),
            tuple(map(str, data["previous"])),
            None if data["tenths"] is None else int(data["tenths"]),
            None if data["replaced_seed"] is None else str(data["replaced_seed"]),
        )
