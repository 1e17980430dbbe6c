"""The sizes past which input is refused at once."""

from .errors import InputError

MAX_CELLS = 2**24
MAX_VARIANTS = 10_000
MAX_MEMORY = 8 * 2**30


def require_at_most(figure: int, limit: int, what: str, mend: str) -> None:
    if figure > limit:
        raise InputError(f"{figure:,} {what} is past the limit of {limit:,}. {mend}")
