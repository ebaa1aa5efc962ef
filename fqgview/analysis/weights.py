"""Learned models, which are plain JSON files."""

import json
from pathlib import Path
from typing import Any

from fqgview.paths import resource

CREDIT = "Trained on the BC3 corpus (Ulrich, Murray and Carenini 2008, CC BY-SA 3.0)."


def shipped_folder() -> Path:
    return resource("weights")


def load_model(name: str) -> Any:
    return json.loads((shipped_folder() / f"{name}.json").read_text("utf-8"))["model"]


def save_model(folder: Path, name: str, model: object, credit: str = CREDIT) -> Path:
    """Write a model, with a sentence that credits the data that it was trained on."""
    path = folder / f"{name}.json"
    path.write_text(json.dumps({"credit": credit, "model": model}, indent=2) + "\n", "utf-8", newline="\n")
    return path
