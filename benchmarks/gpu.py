"""Every learner on a CUDA GPU: its results beside the CPU's, and its speed.

Usage: python benchmarks/gpu.py [checks] [accuracy] [steps] [fits]

Checks and accuracies run in a process for each core. Timings are wall-clock, one at a
time, and the CPU gets every core.
"""

import multiprocessing
import os
import platform
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from statistics import median
from typing import Any

import graph_speed
import harness
import scnn_speed
import torch
from gpu_checks import GPU, answered, dataset, labels, moved, recipes, repeated
from textbook_nodes import training_step
from threadpoolctl import threadpool_limits
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from torch_geometric.data import Batch

import bayes_topo_cl as btcl
from bayes_topo_cl.core.trainer import Schedule, Trainer
from bayes_topo_cl.flows.views import projection_head

type Work = Callable[[], object]

CORES, STEPS = len(os.sched_getaffinity(0)), 50
# Where the published schedule would take the CPU many minutes, it is cut short.
LEARNERS: dict[str, tuple[Callable[..., Any], str]] = {
    "VGCL": (btcl.VGCL, "cora"),
    "VGCL.published": (
        partial(btcl.VGCL.published, weight_samples=1, negatives=256),
        "cora",
    ),
    "SCL": (btcl.SCL, "drifters"),
    "SCL.published": (partial(btcl.SCL.published, epochs=30), "drifters"),
    "DGCL": (btcl.DGCL, "mutag"),
    "DGCL.published": (btcl.DGCL.published, "mutag"),
}


def record(case: dict[str, Any], measure: Callable[[], dict[str, Any]]) -> bool:
    """Store a case or, if it fails, show why. Whether it was stored."""
    versions = {"python": platform.python_version(), "torch": torch.__version__}
    machine = {"card": torch.cuda.get_device_name(), "cores": CORES} | versions
    try:
        harness.record("gpu", case, lambda: measure() | machine)
    except Exception:
        print(f"FAILED: {case}\n{traceback.format_exc()}", flush=True)
        return False
    return True


def in_parallel(work: Callable[..., bool], cases: list[tuple]) -> list[bool]:
    with ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(work, *zip(*cases, strict=True)))


def check(name: str, test: Callable[..., dict[str, float]]) -> bool:
    warnings.filterwarnings("error", ".*deterministic")
    [recipe] = (recipe for recipe in recipes() if recipe.name == name)
    return record(
        {"work": test.__name__, "recipe": name}, lambda: {"gaps": test(recipe)}
    )


def checks() -> list[bool]:
    names = [recipe.name for recipe in recipes()]
    asked = [name for name in names if name.endswith(("vgcl", "own parts"))]
    cases = [*product(asked, [answered]), *product(names[::-1], [moved, repeated])]
    return in_parallel(check, cases)


def accuracy_of(name: str, device: str, seed: int) -> bool:
    learner, data = LEARNERS[name][0], dataset(LEARNERS[name][1])
    score = {
        "VGCL": partial(btcl.evaluation.node_accuracy, n_splits=2),
        "SCL": partial(btcl.evaluation.flow_accuracy, n_splits=8),
        "DGCL": btcl.evaluation.graph_accuracy,
    }[name.split(".")[0]]

    def measure() -> dict[str, float]:
        z = learner(device=device, random_state=seed).fit_transform(data)
        return {"accuracy": score(z, labels(data)).mean}

    case = {"work": "accuracy", "recipe": name, "dataset": LEARNERS[name][1]}
    return record(case | {"device": device, "seed": seed}, measure)


def accuracy() -> list[bool]:
    return in_parallel(accuracy_of, list(product(LEARNERS, ("cpu", GPU), range(5))))


def seconds(work: Work, repeats: int) -> float:
    """Median wall-clock time, after one run to warm up."""
    times = []
    for _ in range(1 + repeats):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return median(times[1:])


def our_epochs(model: Any, data: Any, epochs: int) -> Work:
    """Some epochs of training, from a new optimiser, on prepared input."""
    items = model.set_params(epochs=0, device=GPU).fit_embed(data).items
    start = partial(Trainer, model.posterior_, Schedule(epochs), torch.Generator(GPU))
    return lambda: start().run(items, len(items))


def node_sides(name: str, negatives: int | None) -> tuple[Work, Work]:
    data = dataset(name)
    with torch.device(GPU):
        textbook = training_step(data.clone().to(GPU))
    model = btcl.VGCL.published(posterior="point", negatives=negatives)
    return our_epochs(model, data, STEPS), textbook


def graph_sides(name: str) -> tuple[Work, Work]:
    graphs = graph_speed.with_features(name)
    network = graph_speed.TextbookDGCL(graphs[0].num_features).to(GPU)
    optimiser = torch.optim.Adam(network.parameters(), 1e-3)

    def epoch() -> None:
        for chosen in torch.randperm(len(graphs)).split(graph_speed.BATCH):
            batch = [graphs[i] for i in chosen]
            views = Batch.from_data_list(batch), graph_speed.looped_views(batch)
            optimiser.zero_grad()
            network.loss(*(view.to(GPU) for view in views)).backward()
            optimiser.step()

    return our_epochs(btcl.DGCL.published(n_layers=3), graphs, 1), epoch


def flow_sides(name: str) -> tuple[Work, Work]:
    """The plain SCNN takes a batch in one sparse product, and one dense one a layer."""
    warnings.filterwarnings("ignore", "Sparse")
    data = dataset(name)
    shifts = scnn_speed.laplacians(data.complex.B1, data.complex.B2)
    shifts, flows = (
        [L.to(GPU) for L in shifts],
        torch.tensor(data.flows).float().to(GPU),
    )
    layers = nn.ModuleList([nn.Linear(5, 64), nn.Linear(5 * 64, 64)]).to(GPU)
    head = projection_head(64).to(GPU)
    optimiser = torch.optim.Adam([*layers.parameters(), *head.parameters()], 3e-3)

    def encode(x: Tensor) -> Tensor:
        return normalize(head(scnn_speed.plain_layers(shifts, layers, x).mean(0)))

    def epoch() -> None:
        for rows in torch.randperm(len(flows), device=GPU).split(100):
            x = flows[rows]
            logits = encode(x) @ encode(x * (torch.rand_like(x) > 0.4)).T / 0.2
            optimiser.zero_grad()
            cross_entropy(logits, torch.arange(len(x), device=GPU)).backward()
            optimiser.step()

    return our_epochs(btcl.SCL.published(variant="SCL"), data, STEPS), epoch


def compare(sides: Callable[[], tuple[Work, Work]], epochs: int) -> dict[str, float]:
    """Seconds an epoch, and the GPU memory that each side adds. Both use TensorFloat-32."""
    torch.backends.cuda.matmul.fp32_precision = "tf32"
    (ours, textbook), found = sides(), {}

    def theirs() -> None:
        for _ in range(epochs):
            textbook()

    for side, work in ("ours", ours), ("textbook", theirs):
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        found[side] = seconds(work, 3) / epochs
        found[f"{side}_gb"] = (torch.cuda.max_memory_allocated() - before) / 1e9
    torch.backends.cuda.matmul.fp32_precision = "none"
    return found


def steps() -> list[bool]:
    cases = [
        ("VGCL, all negatives", "cora", partial(node_sides, negatives=None), STEPS),
        ("VGCL, all negatives", "pubmed", partial(node_sides, negatives=None), STEPS),
        ("VGCL, 256 negatives", "cora", partial(node_sides, negatives=256), STEPS),
        ("VGCL, 256 negatives", "pubmed", partial(node_sides, negatives=256), STEPS),
        ("SCL", "trajectories", flow_sides, STEPS),
        ("DGCL", "proteins", graph_sides, 1),
    ]
    return [
        record(
            {"work": "epoch", "recipe": name, "dataset": data},
            partial(compare, partial(sides, data), epochs),
        )
        for name, data, sides, epochs in cases
    ]


def fit_on_each(learner: Callable[..., Any], name: str) -> dict[str, float]:
    fits = {d: learner(device=d, random_state=0).fit_transform for d in ("cpu", GPU)}
    return {d: seconds(partial(fit, dataset(name)), 1) for d, fit in fits.items()}


def fits() -> list[bool]:
    cases = [
        ("VGCL", "cora", btcl.VGCL),
        ("VGCL", "pubmed", btcl.VGCL),
        ("SCL", "trajectories", btcl.SCL),
        ("DGCL", "proteins", btcl.DGCL),
        ("VGCL.published, 2 epochs", "cora", partial(btcl.VGCL.published, epochs=2)),
        (
            "SCL.published, 5 epochs",
            "trajectories",
            partial(btcl.SCL.published, epochs=5),
        ),
        ("DGCL.published", "proteins", btcl.DGCL.published),
    ]
    return [
        record(
            {"work": "fit", "recipe": name, "dataset": data},
            partial(fit_on_each, learner, data),
        )
        for name, data, learner in cases
    ]


if __name__ == "__main__":
    threadpool_limits(CORES)
    torch.set_num_threads(CORES)
    parts = {part.__name__: part for part in (checks, accuracy, steps, fits)}
    stored = [ok for name in sys.argv[1:] or parts for ok in parts[name]()]
    sys.exit(f"{stored.count(False)} cases failed" if not all(stored) else 0)
