"""The list of constraints, and the regions and routes of a result."""

from collections.abc import Iterator
from contextlib import contextmanager

CLASSES = ()


@contextmanager
def hooks() -> Iterator[None]:
    yield
