"""Reads the harness's JSON documents into typed records."""

import gzip
import json
import sys
import zlib
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from showerbench.errors import InputError

FORMAT = 1
STANDARD_INPUT = "-"

Name = Annotated[str, Field(min_length=1)]


class Record(BaseModel):
    """Unknown keys are passed over: the harness may add some without a new format."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="ignore")


_Document = TypeVar("_Document", bound=Record)


def read_document(source: Path | str, record: type[_Document], what: str) -> _Document:
    """Reads a file, gzipped or not, or standard input for the string "-", or raises InputError."""
    piped = source == STANDARD_INPUT
    name = "standard input" if piped else str(source)
    try:
        document = json.loads(sys.stdin.buffer.read() if piped else _read_stored(Path(source)))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: the gzip data is damaged or cut short") from error
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{error.lineno}:{error.colno}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: not JSON: {error}") from error
    _check_format(name, document, what)
    try:
        return record.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{name}: {_explain(error.errors()[0])}") from error


def _read_stored(file: Path) -> bytes:
    """The file or, if only that is there, its gzipped form, as `showerbench prune` leaves it."""
    if not file.exists() and Path(f"{file}.gz").exists():
        file = Path(f"{file}.gz")
    content = file.read_bytes()
    return gzip.decompress(content) if file.suffix == ".gz" else content


def _check_format(name: str, document: object, what: str) -> None:
    if not isinstance(document, dict) or "format" not in document:
        raise InputError(f'{name}: no "format" key: this is not {what}')
    found = document["format"]
    if isinstance(found, int) and found > FORMAT:
        raise InputError(
            f"{name}: format {found} is newer than format {FORMAT}, which this version reads;"
            " upgrade showerbench-plot"
        )
    if found != FORMAT:
        raise InputError(f"{name}: format: expected {FORMAT}, found {json.dumps(found)}")


def _explain(error: ErrorDetails) -> str:
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in error["loc"])
    value = error["input"]
    found = "" if isinstance(value, dict | list) else f", found {json.dumps(value)}"
    return f"{place.removeprefix('.')}: {error['msg'].removeprefix('Value error, ')}{found}"
