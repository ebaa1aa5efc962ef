"""Finds thread readers, summarizers, segmenters, mail sources and export formats through entry points."""

from enum import StrEnum
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from fqgview.errors import FqgviewError


class Kind(StrEnum):
    """What a plugin does. Its entry-point group is "fqgview." and the plural of this."""

    SUMMARIZER = "summarizer"
    SEGMENTER = "segmenter"
    READER = "reader"
    SOURCE = "source"
    EXPORTER = "exporter"


class PluginError(FqgviewError):
    """A plugin is missing or has failed."""

    def __init__(self, kind: Kind, name: str, fault: str) -> None:
        super().__init__(kind, name, fault)

    def __str__(self) -> str:
        return "the {} '{}' {}".format(*self.args)


@cache
def installed(kind: Kind) -> dict[str, EntryPoint]:
    """The plugins of a kind by name. None of them is imported."""
    return {point.name: point for point in sorted(entry_points(group=f"fqgview.{kind}s"))}


def require(kind: Kind, name: str) -> None:
    if name not in installed(kind):
        raise PluginError(kind, name, f"is not installed; choose from {', '.join(installed(kind))}")


def create(kind: Kind, name: str, **settings: object) -> Any:
    require(kind, name)
    try:
        return installed(kind)[name].load()(**settings)
    except (Exception, SystemExit) as error:
        raise PluginError(kind, name, f"failed to load: {error!r}") from error


def describe(kind: Kind, name: str) -> str:
    """The first line of its documentation."""
    return (create(kind, name).__doc__ or "").strip().partition("\n")[0]
