"""The owner of the pace, under seeded orders of asking, reporting and dying."""

import random
from functools import partial

import pytest

from proofboard.crawler.pace import Ask, Grant, PaceOwner, Report, operator

HOSTS = ["a.one.example", "b.one.example", "two.example", "x.github.io", "y.github.io"]


@pytest.mark.parametrize("seed", range(20))
def test_an_operators_turn_has_one_holder_and_every_living_brand_gets_it(seed):
    rng, owner = random.Random(seed), PaceOwner(60)
    workers, waiting, holding, used = ["w0", "w1"], {}, {}, set()

    def granted(rank, grant):
        host, worker = waiting.pop(rank)
        assert isinstance(grant, Grant) and operator(host) not in holding
        assert (grant.wait > 50) == (operator(host) in used)
        holding[operator(host)] = grant, worker

    def give_back(name):
        used.add(name)
        owner.report(Report(holding.pop(name)[0].id, since_sent=0))

    for rank in range(200):
        if (roll := rng.random()) < 0.5:
            host, worker = waiting[rank] = rng.choice(HOSTS), rng.choice(workers)
            owner.enqueue(Ask(rank, host), partial(granted, rank), worker)
        elif roll < 0.95 and holding:
            give_back(rng.choice(list(holding)))
        else:
            dead = workers.pop(0)
            workers.append(f"w{rank + 2}")
            for lost in [rank for rank, (_, worker) in waiting.items() if worker == dead]:
                del waiting[lost]
            for name in [name for name, (_, worker) in holding.items() if worker == dead]:
                used.add(name)
                del holding[name]
            owner.drop(dead)
        assert owner.queued == len(waiting)
    while holding:
        give_back(next(iter(holding)))
    assert not waiting
