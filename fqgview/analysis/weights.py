"""Learned models, which are plain JSON files."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from fqgview.analysis.linear import LinearModel
from fqgview.paths import resource

CREDIT = "Trained on the BC3 corpus (Ulrich, Murray and Carenini 2008, CC BY-SA 3.0)."
# The training mail is English. Models for all other languages are trained without its wording.
ENGLISH, OTHER_LANGUAGES = "en", "other"

Models = Mapping[str, LinearModel]


def shipped_folder() -> Path:
    return resource("weights")


@cache
def load_model(name: str) -> Any:
    return json.loads((shipped_folder() / f"{name}.json").read_text("utf-8"))["model"]


def linear_models(name: str, language: str) -> Models:
    """The shipped models of one file, by their names, for conversations in a language."""
    by_language = _linear_models(name)
    return by_language.get(language, by_language[OTHER_LANGUAGES])


def save_model(folder: Path, name: str, model: object, credit: str = CREDIT) -> Path:
    """Write a model, with a sentence that credits the data that it was trained on."""
    path = folder / f"{name}.json"
    text = json.dumps({"credit": credit, "model": model}, indent=1, default=vars)
    path.write_text(text + "\n", "utf-8", newline="\n")
    return path


@cache
def _linear_models(name: str) -> dict[str, Models]:
    return {
        language: {role: LinearModel(**weights) for role, weights in models.items()}
        for language, models in load_model(name).items()
    }
