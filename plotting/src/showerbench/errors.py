"""The error that bad input raises."""


class InputError(Exception):
    """Bad input. The message is one line that names the file, the place and the cause."""
