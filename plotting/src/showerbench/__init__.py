"""Runs the engine, and gives what each event left as data frames and arrays."""

from showerbench.errors import InputError
from showerbench.simulation import Interrupted, Result, RunError, simulate
from showerbench.tables import Tables, load

__all__ = ["InputError", "Interrupted", "Result", "RunError", "Tables", "load", "simulate"]
