"""What environment.csv records of a Python backend's software."""

from __future__ import annotations

import importlib.metadata
import platform
import sys
import sysconfig
from collections.abc import Iterable


def _version(package: str) -> str | None:
    """None for the standard library, and for the backend's own helper files."""
    module = sys.modules.get(package)
    folder = getattr(module, "__file__", None) or ""
    if folder.startswith(sysconfig.get_path("stdlib")) and "-packages" not in folder:
        return None
    if hasattr(module, "__version__"):
        return str(getattr(module, "__version__"))
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return None


def software_facts(packages: Iterable[str]) -> dict[str, str]:
    facts = {
        "python": f"{platform.python_implementation()} {platform.python_version()}",
        "interpreter": sys.executable,
    }
    for package in sorted(packages):
        if version := _version(package):
            facts[f"library.{package}"] = version
    return facts
