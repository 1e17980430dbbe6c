"""`wfc world`. Workers only compute, and this process writes, so a cluster needs no shared disk."""

from __future__ import annotations

import logging
import pickle
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from itertools import islice
from typing import Any

from .. import __version__
from ..base.errors import InputError, WfcError
from ..formats.files import blamed_on
from ..formats.world_store import Contents, WorldStore
from ..guides.wish import Palette
from ..task import Task
from ..world.noise import Noise, noise_for
from ..world.world import NEEDS_DASK, World, chunk_side, fingerprint, read_region
from .inputs import read_task
from .streams import progress_bar
from .values import number

Chunk = tuple[int, int]

_CHUNKS_FOR_A_THREAD = 3
"""So many are under way, which keeps it busy and bounds the memory."""
_SECONDS_TO_CONNECT = 10
_LINES_OF_PROGRESS = 20


def world_command(options: Namespace) -> int:
    if find_spec("distributed") is None:
        raise InputError(NEEDS_DASK)
    corner, size = read_region(options.corner, options.extent)
    task = read_task(options)
    world = task.world(options.seed, [_noise(task, *words) for words in options.noise])
    shape, variants = [*size, world.height], list(task.tiles.variants)
    contents = Contents(
        __version__, fingerprint(world), world.seed, world.cell, list(corner), shape, chunk_side(world), variants
    )
    store = WorldStore.for_writing(options.out, contents)
    total, missing = sum(1 for _ in store.chunks()), [chunk for chunk in store.chunks() if not store.has(chunk)]
    with progress_bar(sys.stderr.isatty() and not options.quiet) as progress:
        for done, (chunk, packed) in enumerate(_computed(options, world, contents, missing), total - len(missing) + 1):
            store.write(chunk, packed)
            if progress:
                progress(done / total)
            elif not options.quiet and done % -(-total // _LINES_OF_PROGRESS) == 0:
                print(f"{done:,} of {total:,} chunks", file=sys.stderr, flush=True)
    if not options.quiet:
        kept = f", of which {total - len(missing):,} were there already" * (len(missing) < total)
        cells = " x ".join(f"{length:,}" for length in shape)
        print(f"Wrote {options.out}: {cells} cells in {total:,} chunks{kept}.", file=sys.stderr)
    return 0


def _noise(task: Task, tiles: str, size: str, share: str) -> Noise:
    palette = Palette.of(task.tiles, task.model, task.grid, task.requirements)
    with blamed_on(f"--noise {tiles}"):
        try:
            return noise_for(f"the noise of {tiles}", palette, tiles, number(size, 1, 1e6), number(share, 0, 1))
        except ArgumentTypeError as error:
            raise InputError(f"{error}. Give tiles, a size in cells and a share, as in water 40 0.3.") from None


def _computed(
    options: Namespace, world: World, contents: Contents, chunks: list[Chunk]
) -> Iterator[tuple[Chunk, bytes]]:
    """As they are finished. Dask gives a dead worker's chunks to another."""
    from distributed import KilledWorker, as_completed

    if not chunks:
        return
    with _client(options, len(chunks)) as client:
        # Unlike data that is scattered, the result of a task is made again if its worker dies.
        shared, waiting, running = client.submit(pickle.loads, pickle.dumps(world)), iter(chunks), as_completed()
        try:
            while True:
                room = _CHUNKS_FOR_A_THREAD * max(sum(client.nthreads().values()), 1) - running.count()
                running.update(
                    [client.submit(_packed, shared, contents, each) for each in islice(waiting, max(room, 0))]
                )
                if not (batch := next(running.batches(), None)):
                    return
                yield from (future.result() for future in batch)
        except (KilledWorker, OSError, CancelledError) as error:
            raise WfcError(f"The cluster failed: {error} Finished chunks are kept, so run this again.") from None


@contextmanager
def _client(options: Namespace, chunk_count: int) -> Iterator[Any]:
    from dask.system import CPU_COUNT
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        cluster = options.scheduler or stack.enter_context(
            LocalCluster(
                n_workers=min(options.workers or CPU_COUNT, chunk_count),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                silence_logs=logging.CRITICAL,
            )
        )
        try:
            client = stack.enter_context(Client(cluster, timeout=_SECONDS_TO_CONNECT))
        except (OSError, ValueError):
            raise InputError(
                f"No scheduler answers at {cluster}. Give the address that `dask scheduler` shows."
            ) from None
        if not client.nthreads() and not options.quiet:
            print("The scheduler has no worker yet. Waiting for one.", file=sys.stderr, flush=True)
        yield client


def _packed(world: World, contents: Contents, chunk: Chunk) -> tuple[Chunk, bytes]:
    if contents.release != __version__:
        raise InputError(f"A worker has wfc-engine {__version__}, not {contents.release}. Install the same on all.")
    return chunk, contents.packed(world.region(*contents.region_of(chunk)))
