"""What has been parsed from the pages of one process's brands, in bounded memory.

A parsed page takes several times its bytes, and is needed until its brand is scored, while hundreds of brands wait for
their pace. So a process keeps the pages that were used last, and moves the others to disk.
"""

import pickle
import shutil
import sys
import threading
from collections import OrderedDict
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from proofboard.evidence.readers.fetch_view import FetchView
from proofboard.evidence.readers.page import Page

_Key = tuple[object, ...]
_ITEM_BYTES = 125  # for each href, link text or heading


@dataclass
class _Entry:
    page: object
    weight: int
    users: set["ParsedFacts"] = field(default_factory=set)


class PageCache:
    """The pages in memory, by the hash of their bytes. Brands that are sent the same bytes share one."""

    def __init__(self, capacity: int) -> None:
        self._lock = threading.Lock()
        self._in_use = _Recent(capacity - capacity // 10)
        self._spare = _Recent(capacity // 10)
        """The pages of finished brands. A later brand may be sent the same parked page or error page."""

    def get(self, key: _Key, user: "ParsedFacts") -> object | None:
        with self._lock:
            entry = self._in_use.pop(key) or self._spare.pop(key)
            if entry:
                self._use(key, entry, user)
            return entry and entry.page

    def put(self, key: _Key, page: Page | FetchView, user: "ParsedFacts") -> None:
        weight = _weight(page)
        with self._lock:
            self._use(key, self._in_use.pop(key) or self._spare.pop(key) or _Entry(page, weight), user)

    def release(self, keys: set[_Key], user: "ParsedFacts") -> None:
        with self._lock:
            for key in keys:
                entry = self._in_use.pop(key)
                if entry:
                    entry.users.discard(user)
                    (self._in_use if entry.users else self._spare).add(key, entry)

    def _use(self, key: _Key, entry: _Entry, user: "ParsedFacts") -> None:
        entry.users.add(user)
        for dropped_key, dropped in self._in_use.add(key, entry):
            for one in dropped.users:
                one.keep_on_disk(dropped_key, dropped.page)


class _Recent:
    """The entries that were added last, up to a weight. The very last one stays, however heavy."""

    def __init__(self, capacity: int) -> None:
        self._free = capacity
        self._entries: OrderedDict[_Key, _Entry] = OrderedDict()

    def pop(self, key: _Key) -> _Entry | None:
        entry = self._entries.pop(key, None)
        self._free += entry.weight if entry else 0
        return entry

    def add(self, key: _Key, entry: _Entry) -> list[tuple[_Key, _Entry]]:
        """Gives the entries that had to make room."""
        dropped = []
        while self._entries and self._free < entry.weight:
            dropped.append(self._entries.popitem(last=False))
            self._free += dropped[-1][1].weight
        self._entries[key] = entry
        self._free -= entry.weight
        return dropped


class ParsedFacts(MutableMapping[_Key, Any]):
    """One brand's store for what the readers make of its bodies. Its pages live in the cache, or in `folder`."""

    # A mapping compares by its contents, but the cache tells its users apart by identity.
    __hash__ = object.__hash__
    __eq__ = object.__eq__

    def __init__(self, cache: PageCache, folder: Path) -> None:
        self._cache = cache
        self._folder = folder
        self._facts: dict[_Key, Any] = {}
        self._pages: set[_Key] = set()
        self._files: dict[_Key, Path] = {}

    def __getitem__(self, key: _Key) -> Any:
        if key in self._facts:
            return self._facts[key]
        page = self._cache.get(key, self)
        if page is None:
            page = pickle.loads(self._files[key].read_bytes())  # which this process wrote
            self._cache.put(key, page, self)
        self._pages.add(key)
        return page

    def __setitem__(self, key: _Key, fact: Any) -> None:
        if isinstance(fact, Page | FetchView):
            self._pages.add(key)
            self._cache.put(key, fact, self)
        else:
            self._facts[key] = fact

    def __delitem__(self, key: _Key) -> None:
        del self._facts[key]

    def __iter__(self) -> Iterator[_Key]:
        return iter([*self._facts, *self._pages])

    def __len__(self) -> int:
        return len(self._facts) + len(self._pages)

    def keep_on_disk(self, key: _Key, page: object) -> None:
        if key not in self._files:
            self._folder.mkdir(exist_ok=True)
            file = self._folder / str(len(self._files))
            file.write_bytes(pickle.dumps(page))
            self._files[key] = file

    def clear(self) -> None:
        """Free the memory that only this brand holds. Its pages are bounded already, and slow to parse again."""
        self._facts = {}

    def close(self) -> None:
        self._cache.release(self._pages, self)
        self._facts = {}
        self._pages = set()
        self._files = {}
        shutil.rmtree(self._folder, ignore_errors=True)


def _weight(page: Page | FetchView) -> int:
    """About how many bytes it takes. A page that is mostly scripts leaves little."""
    size = 0
    for part in {id(part): part for part in vars(page).values()}.values():
        if isinstance(part, FetchView):
            size += _weight(part)
        else:
            size += _ITEM_BYTES * len(part) if isinstance(part, tuple) else sys.getsizeof(part)
    return size
