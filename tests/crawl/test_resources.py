"""The order in which the brands of one process get its core, and who has room in its memory."""

import gc
import platform
import subprocess
import sys
import threading
import time
import weakref

import pytest

from proofboard.checks.inputs.docs_location import with_located_docs
from proofboard.checks.inputs.docs_sample import links_kept
from proofboard.crawl.resources import Allotment, Resources
from support.docs_sites import docs_site, standard
from support.recorded import DOCS, record


@pytest.mark.parametrize(
    ("seconds_paced", "expected"),
    [({0: 0, 40: 0, 20: 0}, [0, 20, 40]), ({0: 30, 40: 0, 20: 30}, [40, 0, 20])],
    ids=["by rank", "a brand that has not begun goes before those that are far along"],
)
def test_who_gets_the_core_next(tmp_path, seconds_paced, expected):
    resources, served = Resources(), []

    def work(rank):
        with Allotment(resources, rank, tmp_path).core(seconds_paced[rank]):
            served.append(rank)

    threads = [threading.Thread(target=work, args=(rank,)) for rank in seconds_paced]
    with Allotment(resources, 99, tmp_path).core(0):
        for thread in threads:
            thread.start()
        while len(resources.core._waiting) < len(threads):
            time.sleep(0.001)
    for thread in threads:
        thread.join()
    assert served == expected


def test_a_brand_with_many_links_waits_for_room_and_one_with_few_does_not(tmp_path):
    resources = Resources(8_000_000)
    first, second = (Allotment(resources, rank, tmp_path / str(rank)) for rank in range(2))
    assert first.try_reserve((), links=5000)
    assert second.try_reserve((), links=100) and not second.try_reserve((), links=5000)
    first.close()
    assert second.try_reserve((), links=5000)


@pytest.mark.parametrize("docs", [DOCS, None], ids=["declared docs", "found docs"])
def test_links_are_counted_until_they_are_forgotten(docs):
    site = record(docs_site(30, furnished=False), [standard()], docs=docs)
    assert links_kept(site) == 30
    site.forget()
    assert links_kept(site) == 0


def test_what_was_computed_for_found_docs_is_freed_without_a_garbage_collection():
    site = record(docs_site(), [standard()])
    view = weakref.ref(with_located_docs(site))
    gc.collect()
    gc.disable()
    try:
        site.forget()
        assert view() is None
    finally:
        gc.enable()


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc keeps memory for each thread")
def test_the_threads_of_a_crawl_in_one_process_share_their_freed_memory(board, web):
    board.configure(*(web.brand(f"b{n}") for n in range(6)))
    script = "import atexit, ctypes, proofboard.cli as cli; atexit.register(ctypes.CDLL(None).malloc_stats); cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "crawl", "--board", board.root], capture_output=True, text=True
    )
    assert done.returncode == 0 and done.stderr.count("Arena ") == 1
