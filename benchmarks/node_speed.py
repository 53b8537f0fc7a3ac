"""A training step and a default fit, beside the textbook version.

Times are wall-clock, on every core. PubMed needs 13 GB.
"""

import sys
import time
from functools import partial

import harness
from harness import isolated, record
from textbook_nodes import training_step

import bayes_topo_cl as btcl
from bayes_topo_cl.core.trainer import Schedule, Trainer

SLOW_ON_LARGE_GRAPHS = ("textbook step", "exact step")
seconds = partial(harness.seconds, clock=time.perf_counter)


def time_one(name: str, work: str) -> float:
    import torch

    data = btcl.datasets.load(name)
    if work == "textbook step":
        step = training_step(data)
    elif work == "default fit":
        return seconds(lambda: btcl.VGCL(random_state=0).fit(data).transform(data), 3)
    else:
        negatives = None if work == "exact step" else 256
        model = btcl.VGCL.published(posterior="point", negatives=negatives, epochs=0)
        items = model.fit_embed(data).items
        training = Trainer(model.posterior_.train(), Schedule(1), torch.Generator())

        def step() -> None:
            training.epoch(items, len(items))

    slow = data.num_nodes > 10_000 and work in SLOW_ON_LARGE_GRAPHS
    return seconds(step, repeats=1, warm_up=0) if slow else seconds(step, 15, 2)


def measure(name: str, work: str) -> dict:
    spent, peak = isolated(time_one, name, work)
    return {"seconds": spent, "peak_gb": peak}


if __name__ == "__main__":
    harness.use_every_core()
    for name in sys.argv[1:] or ("cora", "pubmed"):
        for work in ("textbook step", "exact step", "sampled step", "default fit"):
            case = {"dataset": name, "work": work}
            record("node_speed", case, lambda: measure(name, work))  # noqa: B023
