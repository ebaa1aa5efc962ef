"""A conversation is analysed once, until its mail or the engine changes."""

from dataclasses import replace

import pytest
from leasematter import MATTER
from mailbuilder import mail, write
from springfair import FAIR, OTHERS

from fqgview.analysis import analyse
from fqgview.analysis.model import Options, Status, Understanding
from fqgview.errors import FqgviewError
from fqgview.graph import build
from fqgview.library.index import findings
from fqgview.library.library import Library
from fqgview.present import timeline
from fqgview.present.chronology import in_date_order
from fqgview.services import analysing
from fqgview.services.cache import CachedConversation
from fqgview.services.exporting import ExportedChronology
from fqgview.services.searching import every_match
from fqgview.services.timeline import packed_entries, stamps


@pytest.fixture
def library(tmp_path):
    write(tmp_path, {f"{number}.eml": data for number, data in enumerate([*FAIR, *OTHERS, *MATTER])})
    with Library([tmp_path]) as opened:
        opened.refresh()
        yield opened


@pytest.fixture
def work(monkeypatch):
    """The names of the steps that were carried out, once for each conversation."""
    done = []

    def count(module, name):
        step = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **named: done.append(name) or step(*given, **named))

    count(build, "build_graph")
    count(analyse, "analyse")
    return done


def chronology(library):
    return ExportedChronology(tuple(library.roots), library.search(), Options(), "after:1990")


def chronology_entries(exported):
    packed, problems = packed_entries(exported, exported.ids)
    return [entry.unpacked() for entry in packed], problems


def test_the_views_the_list_the_digest_and_the_chronology_share_one_analysis(library, work):
    paths, ids = tuple(library.roots), library.search()
    every_match(library, "has:recovered")
    assert work == ["build_graph"] * len(ids)
    every_match(library, "is:settled")
    first, _ = chronology_entries(chronology(library))
    analysing.preview(paths, ids, "lease")
    analysing.digest_entries(paths, ids, Options(), "")
    assert chronology_entries(chronology(library))[0] == first
    assert work == ["build_graph"] * len(ids) + ["analyse"] * len(ids)


def test_what_was_kept_equals_what_is_worked_out_and_has_todays_flags(library):
    every_match(library, "is:settled")
    for id in library.search():
        kept = CachedConversation.read(library, id)
        kept = replace(kept, messages=tuple(replace(message, read=True) for message in kept.messages))
        assert kept.stored
        assert kept.overview() == analyse.analyse(
            build.build_graph(kept.messages, id), topics=False, clues=False
        )


def test_a_delivery_costs_only_its_own_conversation(library, tmp_path, work):
    chronology_entries(chronology(library))
    before = stamps((tmp_path,), library.search())
    work.clear()
    write(
        tmp_path,
        {"late.eml": mail("The hall is ours.", subject="Re: Spring fair", parent="fair4@example.org")},
    )
    library.refresh()
    chronology_entries(chronology(library))
    assert work == ["build_graph", "analyse"]
    assert len(stamps((tmp_path,), library.search()).items() - before.items()) == 1


def test_results_go_stale_when_the_weights_change(library, tmp_path_factory, work, monkeypatch):
    weights = tmp_path_factory.mktemp("resources")
    monkeypatch.setattr(findings, "resource", weights.joinpath)
    monkeypatch.setattr(findings, "engine_version", findings.engine_version.__wrapped__)
    for text in "[1]", "[1]", "[2]":
        write(weights, {"weights/discourse.json": text.encode()})
        library.refresh()
        every_match(library, "is:settled")
    assert work.count("analyse") == 2 * len(library.search())


def test_results_are_erased_with_their_mail(library, tmp_path, home):
    every_match(library, "is:settled")
    row = library.rows(library.search("subject:fair"))[0]
    kept = library.analyses(row.revision).values()
    for message in library.conversation(row.id).messages:
        (tmp_path / message.sources[0]).unlink()
    library.refresh()
    on_disk = b"".join(path.read_bytes() for path in home.rglob("index.sqlite*"))
    assert len(kept) == 2 and not any(data[20:60] in on_disk for data in kept)


def test_a_damaged_result_is_worked_out_again(library):
    first, _ = chronology_entries(chronology(library))
    library._db.execute("UPDATE analyses SET data = zeroblob(length(data))")
    assert chronology_entries(chronology(library)) == (first, [])


def test_a_full_disk_stops_only_a_search_that_needs_the_results(library, monkeypatch):
    def refuse(*_):
        raise FqgviewError("the index cannot be stored")

    monkeypatch.setattr(Library, "remember", refuse)
    entries, problems = chronology_entries(chronology(library))
    assert entries and not problems
    with pytest.raises(FqgviewError):
        every_match(library, "is:settled")


def test_a_close_reading_outlasts_a_built_in_one_that_was_under_way(library):
    (id,) = library.search("subject:spring")
    slow, close = CachedConversation.read(library, id), CachedConversation.read(library, id)
    assert slow.overview().status is Status.UNSETTLED
    close.adopt(Understanding("a model", ending=len(close.graph.sentences) - 1))
    library.remember([close.new, slow.new])
    assert id in every_match(library, "is:settled")
    assert CachedConversation.read(library, id).overview().understanding.read_by == "a model"
    library.drop_close_readings()
    assert id not in every_match(library, "is:settled")


def test_the_windows_pages_list_what_an_export_does(library, tmp_path, monkeypatch):
    attribution = "On 3 March 2025 at 09:00, Ada Renner <ada@example.org> wrote:"
    forward = f"See below.\n\n{attribution}\n> The kiln is cold today."
    copies = {
        "original.eml": mail("The kiln is cold today.", subject="Kiln", date=9),
        "forward.eml": mail(forward, subject="Something else", sender="ben@example.org", date=11),
    }
    write(tmp_path, copies)
    library.refresh()
    monkeypatch.setattr(timeline, "PAGE", 4)
    shown, exported = timeline.Timeline(), chronology(library)
    for id in exported.ids:
        shown.replace([id], packed_entries(exported, [id])[0])
    entries, _ = chronology_entries(exported)
    paged = [entry.unpacked() for number in range(len(shown.page_labels())) for entry in shown.page(number)]
    assert paged == in_date_order(entries) and len(paged) < len(entries)
    assert shown.page_labels()[1].startswith("5 to 8, from ")
