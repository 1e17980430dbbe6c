"""The sizes past which input is refused at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from .errors import InputError

MAX_CELLS = 2**24
MAX_VARIANTS = 10_000
MAX_MEMORY = 8 * 2**30


def is_whole_number(text: str) -> bool:
    """Digits alone, and few enough to fit 32 bits."""
    return text.isdecimal() and len(text) < 10


def require_at_most(figure: int, limit: int, what: str, mend: str) -> None:
    if figure > limit:
        raise InputError(f"{figure:,} {what} is past the limit of {limit:,}. {mend}")


@contextmanager
def within_memory() -> Iterator[None]:
    """For a machine that has less than `MAX_MEMORY` to give."""
    try:
        yield
    except MemoryError:
        raise InputError("There is not enough memory. Use a smaller grid, or fewer tiles.") from None
