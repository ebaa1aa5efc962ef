"""Adds to a patch series what the conversations of its other versions say."""

from dataclasses import replace
from typing import TYPE_CHECKING

from fqgview.analysis.model import Analysis

if TYPE_CHECKING:
    from fqgview.library.library import Library


def with_history(library: "Library", analysis: Analysis) -> Analysis:
    return replace(analysis)
