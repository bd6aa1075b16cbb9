"""Gives the top pyproject.toml its dynamic fields, from the one in plotting/."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib  # scikit-build-core brings it.


def dynamic_metadata(_settings: Mapping[str, Any], project: Mapping[str, Any]) -> dict[str, Any]:
    plots = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    return {field: plots["project"][field] for field in project["dynamic"]}
