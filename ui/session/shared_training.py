"""A class often plays the very same run, so its epochs are trained once for everybody."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

from engine.arrays import Array
from engine.training.divergence import Status
from engine.training.recording import snapshot_bytes
from engine.training.run import Trainer
from engine.training.snapshot import Snapshot

MOST_BYTES = 32_000_000

Block = tuple[list[Snapshot], Array, Status | None]


class SharedTrainer(Trainer):
    """Only for built-in data, which the experiment alone determines."""

    def advance(self, last: Snapshot, epochs: int) -> Block:
        key = self.experiment, last.epoch, epochs
        if (block := _recent.get(key)) is None:
            block = super().advance(last, epochs)
            _recent.put(key, block, epochs * snapshot_bytes(self.experiment, last))
        return block


class _RecentBlocks:
    def __init__(self) -> None:
        self._blocks: OrderedDict[Hashable, tuple[Block, int]] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Block | None:
        with self._lock:
            if key not in self._blocks:
                return None
            self._blocks.move_to_end(key)
            return self._blocks[key][0]

    def put(self, key: Hashable, block: Block, size: int) -> None:
        with self._lock:
            if key in self._blocks or size > MOST_BYTES / 100:  # it would push out everybody's
                return
            self._blocks[key] = block, size
            self._bytes += size
            while self._bytes > MOST_BYTES:
                self._bytes -= self._blocks.popitem(last=False)[1][1]


_recent = _RecentBlocks()
