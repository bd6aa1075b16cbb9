"""What was installed with this package: the programs too, or the Python alone."""

import os
import shutil
import sys
from importlib import metadata
from pathlib import Path

_WITH_PROGRAMS = "showerbench"
_WITHOUT_PROGRAMS = "showerbench-plot"


def version() -> str:
    try:
        return metadata.version(_WITH_PROGRAMS)
    except metadata.PackageNotFoundError:
        return metadata.version(_WITHOUT_PROGRAMS)


def find_program(name: Path | str) -> str | None:
    """The one that pip installed with this package, else on PATH, else in the checkout."""
    checkout = Path(sys.prefix).parent / "build" / "bin"  # Beside the scripts' .venv.
    folders = [*_own_folders(), *os.get_exec_path(), str(checkout)]
    return shutil.which(str(name), path=os.pathsep.join(folders))


def _own_folders() -> list[str]:
    try:
        files = metadata.files(_WITH_PROGRAMS) or []
    except metadata.PackageNotFoundError:
        return []
    programs = [Path(file.locate()) for file in files if file.name == "shower-sim"]
    return [str(program.resolve().parent) for program in programs]
