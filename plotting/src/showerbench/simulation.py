"""Runs the engine as a process. It alone knows the keys, and checks them."""

import gzip
import json
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

from showerbench.errors import InputError
from showerbench.files import EventFile
from showerbench.installation import find_program
from showerbench.tables import KEYS, Tables

_BAD_INPUT = 2
_FAILURE = re.compile(r"shower-(?:sim|g4): (?:standard input: )?(.*)")


class Result(Tables):
    """A run's JSON result, as `data`, and the tables of its files."""

    def __init__(self, data: dict[str, Any]) -> None:
        names = {key: (data.get(key) or {}).get("file") for key in KEYS}
        files = {key: EventFile(name) for key, name in names.items() if name}
        super().__init__(files, data["input"]["primaries"].get("first_event", 0))
        self.data = data

    def _lack(self, keys: str) -> str:
        return f"the run kept no such table: add {keys} to its input"


class RunError(RuntimeError):
    """The engine failed. If it was only asked to stop, `result` has the finished events."""

    result: Result | None = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the run. `result` has the finished events, unless it had not begun."""

    result: Result | None = None


def simulate(
    input: Mapping[str, Any] | os.PathLike[str] | str, *, engine: Path | str | None = None
) -> Result:
    """Runs an input: a dictionary, whose paths start in the working directory, or a JSON file.

    `engine` is the program, by default `shower-sim` or, for Geant4's modes, `shower-g4`.
    Raises InputError for bad input, RunError for any other failure, and Interrupted on Ctrl-C.
    """
    with tempfile.TemporaryFile() as request, tempfile.TemporaryFile() as answer:
        if isinstance(input, str | os.PathLike):
            argument, keys = str(Path(input).absolute()), _peek(Path(input))
        else:
            argument, keys = "-", _as_json(input, "")
            request.write(json.dumps(keys).encode())
            request.seek(0)
        program = _find_engine(engine or _engine_for(keys))
        failures: list[str] = []
        try:
            status = _run([program, "run", argument], request, answer, failures)
        except KeyboardInterrupt:
            interrupted = Interrupted()
            interrupted.result = _read_result(answer)
            raise interrupted from None
        if status == _BAD_INPUT and failures:
            raise InputError("; ".join(failures))
        result = _read_result(answer)
    if status == 0 and result is not None:
        return result
    error = RunError(f"{program} {_ending(status, result)}" + "".join(f": {f}" for f in failures))
    error.result = result
    raise error


def _as_json(value: object, key: str) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers, and pandas's series.
        value = value.tolist()
    if isinstance(value, Mapping):
        return {
            str(name): _as_json(each, f"{key}.{name}" if key else str(name))
            for name, each in value.items()
        }
    if isinstance(value, list | tuple | range):
        return [_as_json(each, f"{key}[{index}]") for index, each in enumerate(value)]
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise InputError(f"{key or 'the input'}: JSON cannot hold {value!r}")


def _peek(file: Path) -> object:
    """What is wrong with a file is for the engine to say."""
    try:
        text = file.read_bytes() if file.is_file() else b""
        return json.loads(gzip.decompress(text) if text.startswith(b"\x1f\x8b") else text)
    except (OSError, ValueError, EOFError, RecursionError, zlib.error):
        return None


def _engine_for(keys: object) -> str:
    match keys:
        case {"run": {"mode": str(mode)}} if mode.endswith("g4"):
            return "shower-g4"
    return "shower-sim"


def _find_engine(name: Path | str) -> str:
    if found := find_program(name):
        return found
    mends = {
        "shower-sim": "; install the whole project with pip, or build it and put it on PATH",
        "shower-g4": "; it is built only where geant4-config is found",
    }
    raise RunError(f"{name}: no such program{mends.get(str(name), '')}")


def _run(command: list[str], request: IO[bytes], answer: IO[bytes], failures: list[str]) -> int:
    """Returns the exit status. However it ends, the process has ended."""
    try:
        process = subprocess.Popen(
            command, stdin=request, stdout=answer, stderr=subprocess.PIPE, errors="replace"
        )
    except OSError as error:
        raise RunError(f"{command[0]}: {error.strerror}") from error
    with process:
        messages = process.stderr or ()
        try:
            _relay(messages, failures)
        except BaseException:
            try:
                process.terminate()  # The engine then closes its files, and prints its result.
                _relay(messages, None)
                process.wait()
            finally:  # A second Ctrl-C does not wait for that.
                process.kill()
                process.wait()
            raise
    return process.returncode


def _relay(lines: Iterable[str], failures: list[str] | None) -> None:
    """A notebook shows sys.stderr, and not the descriptor that a process would inherit."""
    for line in lines:
        if failures is not None and (failure := _FAILURE.match(line)):
            failures.append(failure[1])
        else:
            print(line, end="", file=sys.stderr, flush=True)


def _read_result(answer: IO[bytes]) -> Result | None:
    answer.seek(0)
    try:
        data = json.load(answer)
    except ValueError:
        return None
    return Result(data)


def _ending(status: int, result: Result | None) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    if result is not None and result.data.get("partial"):
        return f"was stopped after {result.data['events']} events"
    return f"failed with exit code {status}" if status else "printed no result"
