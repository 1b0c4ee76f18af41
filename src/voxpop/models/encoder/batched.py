"""The encoder in torch, a batch at a time, as a GPU needs it."""

import threading
from collections.abc import Iterable, Iterator
from itertools import islice

import torch

from voxpop.compiled import Floats
from voxpop.models.encoder import channels
from voxpop.models.encoder.adapters import Adapter
from voxpop.models.encoder.bases import TOKENIZER
from voxpop.models.encoder.network import Network, pad
from voxpop.models.encoder.stretches import Speller, Stretch

_BATCH, _SORTED = 64, 512  # stretches in a pass, and among which those of like length are put together


class Batched:
    def __init__(self, adapter: Adapter) -> None:
        folder, arrays = adapter.base.folder(), adapter.arrays
        self.speller = Speller(folder / TOKENIZER)
        rank = next((len(array) for name, array in arrays.items() if name.endswith(".down")), 1)
        vectors = not arrays or len(arrays["head.bias"]) > channels.VECTOR.start
        with torch.random.fork_rng(devices=[]):
            self._network = Network(folder, rank, arrays, vectors).eval()
        self._channels = slice(None) if arrays else channels.VECTOR  # where a new head passes on the base's states
        self._turn = threading.Lock()  # the GPU's memory need hold only one batch
        self.width = next(self.read([self.speller.stretch([])])).shape[1]

    def read(self, stretches: Iterable[Stretch]) -> Iterator[Floats]:
        unread = iter(stretches)
        while waiting := list(islice(unread, _SORTED)):
            by_length = sorted(dict.fromkeys(waiting), key=lambda stretch: len(stretch.ids))
            found: dict[Stretch, Floats] = {}
            for first in range(0, len(by_length), _BATCH):
                batch = by_length[first : first + _BATCH]
                with self._turn, torch.inference_mode():
                    values = self._network(pad(batch))[..., self._channels].numpy(force=True)
                found |= {stretch: own[: len(stretch.ids)] for stretch, own in zip(batch, values, strict=True)}
            yield from (found[stretch] for stretch in waiting)
