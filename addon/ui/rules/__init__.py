"""Seeing and correcting the rules."""

from collections.abc import Iterator
from contextlib import contextmanager

CLASSES = ()


@contextmanager
def hooks() -> Iterator[None]:
    yield
