"""The export command and the user's marks."""

import pytest
from leasematter import ASIDE, MATTER, OFFER
from mailbuilder import write

from fqgview import api, paths
from fqgview.cli import main
from fqgview.services.marking import annotations_of
from fqgview.userdata import store
from fqgview.userdata.model import MarkKind


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, {f"{number}.eml": data for number, data in enumerate(MATTER)})
    with api.open_mail(tmp_path) as mail:
        (graph,) = (api.analyse(each).graph for each in mail.conversations("subject:warehouse"))
    number = {sentence.text: sentence.index for sentence in graph.sentences}
    store.apply(annotations_of(graph).noting(graph, [tmp_path], number[ASIDE], "Why say this?"))
    store.apply(annotations_of(graph).placing(graph, [tmp_path], number[OFFER], MarkKind.DROP))
    return tmp_path


def test_json_lines_keep_every_sentence_and_say_what_was_marked(folder, export):
    (line,) = export(folder, "--query", "has:note", "--length", "1")
    found = {s["text"]: (s["selected"], s["pinned"], s["dropped"], s["note"]) for s in line["sentences"]}
    assert len(line["messages"]) == 3 and len(found) == 5
    assert (found[ASIDE], found[OFFER]) == ((True, True, False, "Why say this?"), (False, False, True, None))


@pytest.mark.parametrize("format", ["html", "markdown", "text", "csv"])
@pytest.mark.parametrize("whole_thread", [False, True])
def test_a_dropped_sentence_comes_only_with_the_whole_thread(folder, capfd, format, whole_thread):
    options = ["--format", format, "--length", "100%", "--private", *["--whole-thread"] * whole_thread]
    assert main(["export", str(folder), *options]) == 0
    text = capfd.readouterr().out
    assert (OFFER in text, "Why say this?" in text) == (whole_thread, True)


def test_a_damaged_store_stops_no_export(folder, export):
    (file,) = paths.data_folder().glob("*.sqlite")
    file.write_bytes(b"nonsense" * 1000)
    assert len(export(folder)) == 3
    assert "your marks were damaged" in export.errors
