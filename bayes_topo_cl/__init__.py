__version__ = "0.1.0"

# The one file of the package that is edited by hand. Names load on first use,
# so that `btcl --help` does not pay for importing torch.
from importlib import import_module
from typing import Any

_HOMES = {
    "VGCL": "estimators.vgcl",
    "SCL": "estimators.scl",
    "DGCL": "estimators.dgcl",
    "load": "estimators.base",
    "PosteriorClassifier": "estimators.classifier",
    "suggest_labels": "estimators.labels",
    "info_nce": "contrastive.infonce",
    "SimplicialComplex": "simplicial.hodge",
    "spectral_dropout": "simplicial.dropout",
}
_SUBMODULES = ("baselines", "datasets", "evaluation", "io", "plots")

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, *_SUBMODULES]
