"""The installed export formats, which the command line and the window's file dialogs both use."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fqgview import plugins
from fqgview.errors import FqgviewError
from fqgview.export.handing_over import handed_over
from fqgview.export.protocol import Content, Exporter
from fqgview.plugins import Kind, PluginError
from fqgview.present.selection import Selection

COMPLETE_FORMAT = "jsonl"  # The one that holds everything, also what is private or withheld.


@dataclass(frozen=True, slots=True)
class ExportFormat:
    """What a file dialog needs to know of a format."""

    name: str
    suffix: str
    label: str
    content: Content


def describe(name: str) -> ExportFormat:
    exporter = plugins.create(Kind.EXPORTER, name)
    suffix, content = getattr(exporter, "suffix", None), getattr(exporter, "content", None)
    if not (isinstance(suffix, str) and re.fullmatch(r"\w+", suffix) and content in list(Content)):
        raise PluginError(Kind.EXPORTER, name, "needs a suffix such as 'txt', and a content")
    label = plugins.describe(Kind.EXPORTER, name).partition(":")[0].rstrip(".")
    return ExportFormat(name, suffix, label or name, Content(str(content)))


def render(format: str, selections: Iterable[Selection]) -> Iterator[str]:
    """One document in pieces, to be written as UTF-8. It holds any number of conversations."""
    exporter: Exporter = plugins.create(Kind.EXPORTER, format)
    if format != COMPLETE_FORMAT:
        selections = map(handed_over, selections)
    try:
        for piece in exporter.render(selections):
            if not isinstance(piece, str):
                raise PluginError(Kind.EXPORTER, format, f"gave {type(piece).__name__} in place of text")
            yield piece
    except (FqgviewError, OSError):
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(Kind.EXPORTER, format, f"failed: {error!r}") from error
