"""Reads the chronology for the window, which asks only for the conversations that have changed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from zlib import crc32

from fqgview.errors import FqgviewError
from fqgview.present.chronology import entries
from fqgview.present.timeline import PackedEntry
from fqgview.services.exporting import ExportedChronology
from fqgview.services.overlays import marked_rows
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.annotations import SENTENCE_KINDS
from fqgview.userdata.people import PEOPLE_KINDS


def stamps(paths: Paths, ids: Sequence[str]) -> dict[str, int]:
    """For each conversation, a number that changes whenever its part of a chronology may."""
    marks = 0
    with suppress(FqgviewError):  # Reading the chronology says what is wrong.
        marks = crc32(
            repr(sorted(mark.id for mark in store.marks_of(*SENTENCE_KINDS, *PEOPLE_KINDS))).encode()
        )
    with open_library(paths) as library:
        rows = marked_rows(library, ids)
        return {row.id: crc32(repr((row.revision, row.unread_keys)).encode(), marks) for row in rows}


def packed_entries(chronology: ExportedChronology, ids: Sequence[str]) -> tuple[list[PackedEntry], list[str]]:
    """Those of these conversations, with all their text and in no order; and what went wrong."""
    chronology, found = replace(chronology, ids=ids), list[PackedEntry]()
    for selection in chronology.selected(processes=0):
        found += map(PackedEntry.of, entries(selection))
        chronology.problems.extend(
            filter(None, (*selection.analysis.problems, selection.annotations.problem))
        )
    return found, chronology.problems
