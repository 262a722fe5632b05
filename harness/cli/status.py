"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    STANDS = 0
    BROKEN = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
