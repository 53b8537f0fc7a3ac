"""The share of this machine's matrix-multiply rate that the loss and the encoders reach.

Only the dense products that are really carried out count as work, and all else as time.
"""

from functools import partial

import harness
import hodge
import numpy as np
import speed_inputs as inputs
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import bayes_topo_cl as btcl
from bayes_topo_cl import io
from bayes_topo_cl.data.dense import linear

PRODUCTS = {"mm", "addmm", "addmm_", "bmm", "baddbmm", "baddbmm_"}
INPUTS = {
    "nodes": lambda: (
        inputs.nodes(3000),
        np.random.default_rng(0).normal(size=(3000, 32)),
    ),
    "flows": lambda: [
        inputs.flows(
            btcl.SimplicialComplex.from_triangles(hodge.mesh(1000)).edge_nodes, 200
        )
    ],
    "graphs": lambda: inputs.graphs(1000),
}


class Counter(TorchDispatchMode):
    """torch's FlopCounterMode misses products in place, and takes sparse ones for dense."""

    flops = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function.overloadpacket.__name__ in PRODUCTS:
            left, right = args[-2:]
            if left.layout == right.layout == torch.strided:
                self.flops += 2 * left.numel() * right.shape[-1]
        elif function.overloadpacket.__name__ == "mkldnn_linear":
            self.flops += 2 * args[0].numel() * len(args[1])
        elif function.overloadpacket.__name__ == "mkldnn_linear_backward":
            self.flops += 2 * args[0].numel() * len(args[2]) * sum(args[3][:2])
        return function(*args, **kwargs or {})


def rate(work):
    with Counter() as counter:
        work()
    seconds = harness.seconds(work, 3)
    return {"seconds": seconds, "gflops": counter.flops / seconds / 1e9}


def loss(negatives):
    views = torch.randn(2, 3000, 128, requires_grad=True)
    return lambda: btcl.info_nce(*views, negatives=negatives).backward()


def encoder(learner, kind, published):
    read = getattr(io, f"read_{kind}")(*INPUTS[kind]())
    make = learner.published if published else learner
    data, settings = read.data, {"epochs": 0, "posterior": "point"}
    if kind == "flows":
        data, settings = (
            np.asarray(data[:32] if published else data),
            settings | {"complex": read.complex},
        )
    model = make(**settings).fit(data)
    items, network = model.embed(data).items, model.network_.train()
    return lambda: network.embed(items).sum().backward()


WORK = {
    "InfoNCE, all negatives": partial(loss, None),
    "InfoNCE, 256 negatives": partial(loss, 256),
    "VGCL encoder": partial(encoder, btcl.VGCL, "nodes", False),
    "GCN encoder": partial(encoder, btcl.VGCL, "nodes", True),
    "SCL encoder": partial(encoder, btcl.SCL, "flows", False),
    "SCNN encoder": partial(encoder, btcl.SCL, "flows", True),
    "DGCL encoder": partial(encoder, btcl.DGCL, "graphs", False),
    "GIN encoder": partial(encoder, btcl.DGCL, "graphs", True),
}


def measure(name):
    square = torch.randn(2048, 2048)
    return rate(WORK[name]()) | {
        "machine_gflops": rate(lambda: linear(square, square))["gflops"]
    }


if __name__ == "__main__":
    for name in WORK:
        harness.record("matmul", {"work": name}, partial(measure, name))
