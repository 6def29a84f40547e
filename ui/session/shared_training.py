"""A class often plays the very same run, so its epochs are trained once for everybody."""

import threading
from collections.abc import Hashable

from cachetools import LRUCache

from engine.arrays import Array
from engine.training.divergence import Status
from engine.training.recording import snapshot_bytes
from engine.training.run import Trainer
from engine.training.snapshot import Snapshot

MOST_BYTES = 32_000_000

Block = tuple[list[Snapshot], Array, Status | None]

_lock = threading.Lock()
_blocks: LRUCache[Hashable, tuple[Block, int]] = LRUCache(MOST_BYTES, lambda entry: entry[1])


class SharedTrainer(Trainer):
    """Only for built-in data, which the experiment alone determines."""

    def advance(self, last: Snapshot, epochs: int) -> Block:
        key, size = (self.experiment, last.epoch, epochs), snapshot_bytes(self.experiment, last)
        with _lock:
            if key in _blocks:
                return _blocks[key][0]
        block = super().advance(last, epochs)
        if epochs * size <= MOST_BYTES / 100:  # a larger block would push out everybody else's
            with _lock:
                _blocks[key] = block, epochs * size
        return block
