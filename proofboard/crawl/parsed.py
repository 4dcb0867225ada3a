"""What has been parsed from the pages of the brands in progress, in bounded memory.

A parsed page takes up to five times its bytes, and is needed until its brand is scored, while hundreds of brands wait
for their pace. So a process keeps the pages that were used last, and moves the others to disk.
"""

import pickle
import shutil
import sys
import threading
from collections import OrderedDict
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofboard.evidence.readers.fetch_view import FetchView
from proofboard.evidence.readers.page import Page

_Key = tuple[object, ...]
_ITEM_BYTES = 300  # for each link or heading
_WORTH_MOVING = 20_000


@dataclass(eq=False, slots=True)
class _Entry:
    value: object | None
    weight: int
    file: Path
    is_written: bool = False


class PageCache:
    """The parsed pages that one process holds in memory, up to a number of bytes."""

    def __init__(self, capacity: int) -> None:
        self._free = capacity
        self._lock = threading.Lock()
        self._in_memory: OrderedDict[_Entry, None] = OrderedDict()

    def use(self, entry: _Entry) -> object:
        with self._lock:
            if entry in self._in_memory:
                self._in_memory.move_to_end(entry)
                return entry.value
            while self._in_memory and self._free < entry.weight:
                self._move_out(self._in_memory.popitem(last=False)[0])
            if entry.value is None:
                entry.value = pickle.loads(entry.file.read_bytes())  # which this process wrote
            self._in_memory[entry] = None
            self._free -= entry.weight
            return entry.value

    def discard(self, entry: _Entry) -> None:
        with self._lock:
            if entry in self._in_memory:
                del self._in_memory[entry]
                self._free += entry.weight

    def _move_out(self, entry: _Entry) -> None:
        self._free += entry.weight
        if not entry.is_written:
            entry.file.parent.mkdir(exist_ok=True)
            entry.file.write_bytes(pickle.dumps(entry.value))
        entry.value, entry.is_written = None, True


class ParsedFacts(MutableMapping[_Key, Any]):
    """One brand's store for what the readers make of its bodies. Its pages live in the cache, or in `folder`."""

    def __init__(self, cache: PageCache, folder: Path) -> None:
        self._cache = cache
        self._folder = folder
        self._facts: dict[_Key, Any] = {}
        self._pages = 0

    def __getitem__(self, key: _Key) -> Any:
        fact = self._facts[key]
        return self._cache.use(fact) if isinstance(fact, _Entry) else fact

    def __setitem__(self, key: _Key, fact: Any) -> None:
        if isinstance(fact, Page | FetchView) and (weight := _weight(fact)) > _WORTH_MOVING:
            self._pages += 1
            self._cache.use(fact := _Entry(fact, weight, self._folder / str(self._pages)))
        self._facts[key] = fact

    def __delitem__(self, key: _Key) -> None:
        if isinstance(fact := self._facts.pop(key), _Entry):
            self._cache.discard(fact)

    def __contains__(self, key: object) -> bool:
        return key in self._facts

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)

    def clear(self) -> None:
        for key in list(self._facts):
            del self[key]
        shutil.rmtree(self._folder, ignore_errors=True)


def _weight(page: Page | FetchView) -> int:
    """About how many bytes it takes. A page that is mostly scripts leaves little."""
    parts = vars(page).values()
    return sum(_ITEM_BYTES * len(part) if isinstance(part, list) else sys.getsizeof(part) for part in parts)
