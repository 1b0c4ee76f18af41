"""The pretrained encoders that adapters are made for, and where their files are."""

import hashlib
import json
import logging
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from voxpop.errors import VoxpopError

FILES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
FOLDER_VARIABLE = "VOXPOP_ENCODER"


@dataclass(frozen=True)
class Base:
    name: str  # on the Hugging Face hub, or a folder
    revision: str | None  # None for a folder
    sha256: str  # of the weights
    megabytes: int

    def folder(self) -> Path:
        """One of the user's folders, the hub's cache, or else a download."""
        named = [Path(name) for name in os.environ.get(FOLDER_VARIABLE, "").split(os.pathsep) if name]
        if not self.revision and (Path(self.name).is_dir() or not named):
            named.append(Path(self.name))
        if found := next((folder for folder in named if _digest(folder) == self.sha256), None) or _cached(self):
            return found
        if named:
            raise VoxpopError(
                f"{named[-1]} holds other weights than this model was made for, those of {self.name};"
                f" add a folder with those to {FOLDER_VARIABLE}."
            )
        return _download(self)


SMALL = Base(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    91,
)
BASES = {
    "small": SMALL,
    "base": Base(
        "FacebookAI/roberta-base",
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
        500,
    ),
    "large": Base(
        "FacebookAI/roberta-large",
        "722cf37b1afa9454edce342e7895e588b6ff1d59",
        "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
        1423,
    ),
}


def choose_base(choice: str | os.PathLike[str]) -> Base:
    """By its size or its name on the hub, or any BERT or RoBERTa model by its folder."""
    for size, base in BASES.items():
        if choice in (size, base.name, base.name.partition("/")[2]):
            return base
    folder = Path(choice).resolve()
    if not folder.is_dir():
        raise VoxpopError(f"There is no encoder {str(choice)!r}; choose {', '.join(BASES)} or a model's folder.")
    digest = _digest(folder)
    read_config(folder)
    own = Base(str(folder), None, digest, (folder / WEIGHTS).stat().st_size // 10**6)
    return next((base for base in BASES.values() if base.sha256 == digest), own)


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config: dict[str, Any] = json.loads((folder / CONFIG).read_bytes())
    except ValueError as error:
        raise VoxpopError(f"{folder / CONFIG} is damaged; fetch it again.") from error
    if config.get("model_type") not in ("bert", "roberta") or config.get("hidden_act") != "gelu":
        raise VoxpopError(f"{folder} holds a {config.get('model_type')} model; voxpop runs BERT and RoBERTa models.")
    return config


@cache
def _digest(folder: Path) -> str:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise VoxpopError(f"The encoder's folder {folder} has no {missing[0]}; it needs {', '.join(FILES)}.")
    with (folder / WEIGHTS).open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()


def _cached(base: Base) -> Path | None:
    """By the layout that the hub documents for its cache. Its own function for this is slow to import."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{base.name.replace('/', '--')}", "snapshots", base.revision or "")
    return folder if base.revision and all((folder / name).is_file() for name in FILES) else None


def _download(base: Base) -> Path:
    from huggingface_hub import hf_hub_download

    logging.getLogger("voxpop").warning(
        "Downloading the encoder %s from huggingface.co, once (%d MB). None of your text is sent.",
        *(base.name, base.megabytes),
    )
    try:
        paths = [hf_hub_download(base.name, name, revision=base.revision) for name in FILES]
    except Exception as error:  # the hub, its HTTP client and the disk each have their own kinds
        raise VoxpopError(
            f"voxpop cannot download its encoder. Elsewhere, fetch {', '.join(FILES)} from"
            f" https://huggingface.co/{base.name}/tree/{base.revision} and set {FOLDER_VARIABLE} to their folder. Or do"
            " without: --model discourse for aspects, --model lexicon for targets, --vectors corpus for an LSTM."
        ) from error
    return Path(str(paths[0])).parent
