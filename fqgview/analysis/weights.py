"""Learned models, which are plain JSON files. Cheap to import."""

import json
from functools import cache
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


def save_model(folder: Path, name: str, model: object, credit: str = CREDIT) -> Path:
    """Write a model, with a sentence that credits the data that it was trained on."""
    path = folder / f"{name}.json"
    text = json.dumps({"credit": credit, "model": model}, indent=1, default=vars)
    path.write_text(text + "\n", "utf-8", newline="\n")
    return path
