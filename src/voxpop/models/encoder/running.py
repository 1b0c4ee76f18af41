"""Run an encoder with onnxruntime."""

import os
import threading
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from voxpop.compiled import Floats
from voxpop.errors import VoxpopError
from voxpop.models.encoder.adapters import BARE, Adapter, shipped
from voxpop.models.encoder.bases import TOKENIZER
from voxpop.models.encoder.stretches import Speller, Stretch
from voxpop.storage.staging import replacing

_GRAPH_VERSION = 1  # in the names of cached graphs; raise it when graph.py builds another
_OPENING = threading.Lock()


class Encoder:
    def __init__(self, adapter: Adapter) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # its official builds report to their maker unless this is set first
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        folder = adapter.base.folder()
        self.speller = Speller(folder / TOKENIZER)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # callers run stretches side by side, which wastes less
        options.enable_mem_pattern = False  # it would keep a plan for each length
        start = partial(onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])
        try:
            self._session = start(_cached_graph(adapter).read_bytes())
        except Exception:  # missing or damaged; onnxruntime's errors share no other base
            self._session = start(_new_graph(adapter, folder))
        self.width = self.read(self.speller.stretch([])).shape[1]

    def read(self, stretch: Stretch) -> Floats:
        """[token, channel]. Quantisation takes its scales from the whole input, so each stretch goes alone."""
        ids = np.array([stretch.ids], np.int64)
        types = np.zeros_like(ids)
        types[0, stretch.context :] = 1
        values: Floats = self._session.run(None, {"ids": ids, "types": types})[0][0]
        return values


def encoder_for(adapter: Adapter) -> Encoder:
    with _OPENING:
        return _opened(adapter)


_opened = lru_cache(maxsize=2)(Encoder)


def _cached_graph(adapter: Adapter) -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE, "voxpop", f"{adapter.digest[:24]}-{_GRAPH_VERSION}.onnx")


def _new_graph(adapter: Adapter, folder: Path) -> bytes:
    from voxpop.models.encoder.graph import build

    graph, path = build(folder, adapter.arrays), _cached_graph(adapter)
    if adapter in (BARE, shipped()):  # or each trained model would leave a graph behind
        with suppress(VoxpopError), replacing(path) as scratch:  # a cache that cannot be written costs only time
            scratch.write_bytes(graph)
    return graph
