"""A pause for Python's garbage collector."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def without_collector() -> Iterator[None]:
    """Token files make many small objects and free few, so looking for cycles among them would double the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
