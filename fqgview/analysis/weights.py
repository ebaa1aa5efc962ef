"""Learned models, which are plain JSON files. Cheap to import."""

import json
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from fqgview.paths import resource

CREDIT = "Trained on the BC3 corpus (Ulrich, Murray and Carenini 2008, CC BY-SA 3.0)."
# The training mail is English. Models for all other languages are trained without its wording.
ENGLISH, OTHER_LANGUAGES = "en", "other"


def shipped_folder() -> Path:
    return resource("weights")


@cache
def load_model(name: str) -> Any:
    return json.loads((shipped_folder() / f"{name}.json").read_text("utf-8"))["model"]


@cache
def weights_version() -> str:
    """Changes with the weights and cue phrases in use, so that a cached result can be known as stale."""
    digest = blake2b(digest_size=6)
    for folder in shipped_folder(), resource("cues"):
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def save_model(folder: Path, name: str, model: object, credit: str = CREDIT) -> Path:
    """Write a model, with a sentence that credits the data that it was trained on."""
    path = folder / f"{name}.json"
    text = json.dumps({"credit": credit, "model": model}, indent=1, default=vars)
    path.write_text(text + "\n", "utf-8", newline="\n")
    return path
