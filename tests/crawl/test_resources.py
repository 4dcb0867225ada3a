"""The order in which the brands of one process get its core."""

import threading
import time

import pytest

from proofboard.crawl.resources import Allotment, Resources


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
