"""The checks, one module per subject. Importing this package registers them all."""

import importlib
import pkgutil

import proofboard.checks.inputs as inputs
from proofboard.checks.core.registry import CHECKS

__all__ = ["CHECKS"]

# The shared fixtures come first, since a check may only name inputs that exist.
for _module in pkgutil.walk_packages(inputs.__path__, f"{inputs.__name__}."):
    importlib.import_module(_module.name)
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
