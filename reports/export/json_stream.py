"""Writing JSON that is too large to hold, one piece at a time."""

import json
from collections.abc import Iterator


def json_pieces(data: object, depth: int = 0) -> Iterator[str]:
    """The text of `json.dumps(data, indent=2)`, where an iterator stands for a list and is never held whole."""
    margin = "\n" + "  " * depth
    if isinstance(data, Iterator):
        brackets = "[]"
        members = (("", item) for item in data)
    elif isinstance(data, dict) and any(isinstance(value, Iterator) for value in data.values()):
        brackets = "{}"
        members = ((f"{json.dumps(key)}: ", value) for key, value in data.items())
    else:
        yield json.dumps(data, indent=2).replace("\n", margin)
        return
    before = brackets[0]
    for label, value in members:
        yield f"{before}{margin}  {label}"
        yield from json_pieces(value, depth + 1)
        before = ","
    yield margin + brackets[1] if before == "," else brackets
