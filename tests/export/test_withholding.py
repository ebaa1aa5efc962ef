"""What is withheld or private reaches no format, built in or not."""

import base64
import pickle
from dataclasses import replace
from functools import partial
from html import unescape
from importlib.metadata import EntryPoint

import pytest
from leasematter import IRIS, LENA, MATTER, OFFER, OMAR, REFUSAL, THREAT
from mailbuilder import mail, multipart, quoted, write

from fqgview import api, plugins
from fqgview.analysis.model import Topic
from fqgview.cli import main
from fqgview.errors import FqgviewError
from fqgview.export.formats import render
from fqgview.export.handing_over import handed_over
from fqgview.export.html.printable import printable
from fqgview.export.protocol import Content
from fqgview.present.selection import Selection
from fqgview.services import marking, messages
from fqgview.services.exporting import ExportedChronology, ExportedThread, as_text
from fqgview.userdata import store
from fqgview.userdata.annotations import Annotations
from fqgview.userdata.database import store_path

EXPORTER = plugins.Kind.EXPORTER
FORMATS = [name for name in plugins.installed(EXPORTER) if name != "jsonl"]
SECRET = "Counsel thinks the quokka clause would never survive a trial in any court."
OPENING = "We met the landlord about the lease this morning."
ADVICE = mail(
    f"{OPENING} {SECRET} He will call again on Friday.",
    **{"sender": OMAR, "subject": "Lease", "id": "advice@x.org", "date": 9},
    headers={"To": IRIS, "Bcc": "hidden.reader@example.org"},
)
ATTRIBUTION = "On Mon, 3 Mar 2025 at 09:00, Omar Reyes wrote:"
GIF = base64.b64encode(b"GIF89a\x00\x02\x00\x02\x00\x00\x00;quokka").decode()


def reply(body, subject="Re: Lease", parent="advice@x.org", hour=10):
    return mail(body, sender=IRIS, subject=subject, id=f"{hour}@x.org", parent=parent, date=hour)


ECHOES = {
    "quoted": reply(f"{ATTRIBUTION}\n{quoted(SECRET)}\n\nThat is a relief for the lease."),
    "quoted with initials": reply(f"OR> {SECRET[:32]}\nOR> {SECRET[33:]}\n\nThat is a relief for the lease."),
    "altered": reply(f"{ATTRIBUTION}\n{quoted(SECRET.replace('never', 'hardly'))}\n\nGood for the lease."),
    "in quotation marks": reply('Why do you say "the quokka clause would never survive" about our lease?'),
    "as a subject": reply("Is that certain for this lease?", subject="The quokka clause would never survive"),
    "forwarded elsewhere": mail(
        f"For the lease file.\n\n{ATTRIBUTION}\n{quoted(SECRET[15:])}",
        subject="Filing",
        date="9 Nov 2025 10:00Z",
    ),
    "pasted elsewhere": mail(f"About the lease. {SECRET}", sender=LENA, subject="Gossip"),
}


def graphs(folder):
    with api.open_mail(folder) as opened:
        return [api.analyse(each).graph for each in opened.conversations()]


def mark(folder, text, how):
    ((graph, sentence),) = ((g, s) for g in graphs(folder) for s in g.sentences if text in s.text)
    marks = marking.annotations_of(graph)
    changes = {
        "withhold": lambda: marks.withholding(graph, sentence.index),
        "withhold all": lambda: marks.withholding_message(graph, graph.post_of(sentence)),
        "note": lambda: marks.noting(graph, [folder], sentence.index, "Ask the wombat"),
    }
    marking.perform((folder,), "", changes[how]())


@pytest.fixture
def run(tmp_path, capfd):
    def export(format, *options):
        assert main(["export", str(tmp_path), "--format", format, "--length", "100%", *options]) == 0
        return unescape(capfd.readouterr().out)

    return export


class Everything:
    """A careless plugin, which writes out all that it is given."""

    suffix, content = "txt", Content.DATA

    def render(self, selections):
        for selection in selections:
            yield pickle.dumps(replace(selection, read_attachment=None)).decode("latin-1")
            for message in filter(None, (post.message for post in selection.graph.posts)):
                for number in range(len(message.attachments)):
                    try:
                        yield selection.read_attachment(message, number).decode("latin-1")
                    except FqgviewError as error:
                        yield str(error)


@pytest.fixture(autouse=True)
def careless_plugin(monkeypatch):
    monkeypatch.setitem(plugins.installed(EXPORTER), "all", EntryPoint("all", f"{__name__}:Everything", ""))


@pytest.mark.parametrize("format", [*FORMATS, "all"])
def test_no_format_holds_a_withheld_sentence(tmp_path, run, format):
    write(tmp_path, {"1.eml": ADVICE, "2.eml": ECHOES["quoted"]})
    assert "quokka" in run(format, "--whole-thread")
    mark(tmp_path, SECRET, "withhold")
    for options in [], ["--whole-thread", "--private"], ["--query", "trial"]:
        text = run(format, *options)
        assert "quokka" not in text.lower() and "[withheld]" in text
    assert OPENING[:20] in run(format)


@pytest.mark.parametrize(
    ("echo", "original_stays"),
    [*((e, True) for e in ECHOES), *((e, False) for e in ECHOES if "subject" not in e)],
)
def test_it_is_withheld_wherever_it_turns_up_later(tmp_path, run, echo, original_stays):
    write(tmp_path, {"1.eml": ADVICE})
    mark(tmp_path, SECRET, "withhold")
    write(tmp_path, {"2.eml": ECHOES[echo]})
    if not original_stays:
        (tmp_path / "1.eml").unlink()
    assert "quokka" not in run("all", "--whole-thread").lower()
    assert "quokka" in run("jsonl").lower()


def test_json_lines_hold_it_and_say_so_and_releasing_brings_it_back(tmp_path, export, run):
    mark(write(tmp_path, {"1.eml": ADVICE}), SECRET, "withhold")
    (line,), (graph,) = export(tmp_path), graphs(tmp_path)
    assert [each["text"] for each in line["sentences"] if each["withheld"]] == [SECRET]
    assert store.annotations_in(graph).withheld == {1}
    mark(tmp_path, SECRET, "withhold")
    assert SECRET in run("text")


def test_a_withheld_message_loses_its_text_signature_links_and_files_but_is_still_cited(tmp_path, run):
    page = f'<p>{OPENING} See <a href="https://example.org/quokka">the plan</a>.</p>'
    page += '<img src="cid:a" alt="quokka">'
    picture = "Content-Type: image/gif; name=quokka.gif\nContent-ID: <a>\n"
    picture += f"Content-Transfer-Encoding: base64\n\n{GIF}"
    html = f"Content-Type: text/html\n\n{page}<p>-- <br>Omar, Quokka Chambers</p>"
    forward = (
        f"Content-Type: text/plain\n\nHere is the file on the lease.\n\n{ATTRIBUTION}\n{quoted(OPENING)}"
    )
    write(tmp_path, {
        "1.eml": multipart("related", html, picture, sender=OMAR, id="advice@x.org", date=9),
        "2.eml": multipart("mixed", forward, picture, parent="advice@x.org", date=10),
    })  # fmt: skip
    assert GIF in run("html", "--whole-thread")
    mark(tmp_path, OPENING, "withhold all")
    for format in "all", "html":
        text = run(format, "--whole-thread")
        assert not any(part in text for part in ("quokka", "Quokka", "landlord", GIF))
        assert "advice@x.org" in text and "Here is the file" in text


def test_a_withheld_row_leaves_its_table_and_the_rest_keeps_its_formatting(tmp_path, run):
    rows = "".join(
        f"<tr><td>{name}</td><td>{rent}</td></tr>"
        for name, rent in [("Hall", 90), ("Quokka", 77), ("Shed", 5)]
    )
    page = f"<p>{SECRET}</p><table border=1><tr><th>Room</th><th>Rent</th></tr>{rows}</table>"
    page += "<p>Do <b>not</b> sign it.</p>"
    write(tmp_path, {"1.eml": mail(page, headers={"Content-Type": "text/html"})})
    mark(tmp_path, SECRET, "withhold")
    mark(tmp_path, "Quokka", "withhold")
    text = run("html", "--whole-thread")
    assert "quokka" not in text.lower() and "Do <b>not</b> sign it." in text and text.count("[withheld]") >= 4


def test_a_recovered_message_can_be_withheld_without_the_one_that_forwards_it(tmp_path, run):
    mark(write(tmp_path, {f"{n}.eml": data for n, data in enumerate(MATTER)}), THREAT, "withhold all")
    text = run("all", "--whole-thread")
    assert "ends in June" not in text and all(kept in text for kept in (OFFER, REFUSAL, "where we stand"))


def test_paper_the_clipboard_and_a_files_name_withhold_too(tmp_path):
    mark(write(tmp_path, {"1.eml": ADVICE.replace(b"Lease\n", SECRET.encode() + b"\n")}), SECRET, "withhold")
    (graph,) = graphs(tmp_path)
    selection = Selection(
        api.analyse_graph(graph), frozenset({0, 1}), annotations=marking.annotations_of(graph)
    )
    thread = ExportedThread((tmp_path,), selection)
    chronology = ExportedChronology((tmp_path,), [graph.id], api.Options(), "trial ")
    for text in str(printable(thread)), as_text(thread)[0], as_text(chronology)[0], thread.name:
        assert "quokka" not in text and "[withheld]" in text


def test_nothing_is_handed_over_while_the_marks_cannot_be_read(tmp_path, capfd):
    mark(write(tmp_path, {"1.eml": ADVICE}), SECRET, "withhold")
    newer = store_path().read_bytes()
    store_path().write_bytes(newer[:63] + b"\x09" + newer[64:])
    for format in "text", "csv":
        assert main(["export", str(tmp_path), "--format", format, "--whole-thread"]) == 1
        output, errors = capfd.readouterr()
        assert "quokka" not in output and "what you withhold is not known" in errors


@pytest.mark.parametrize("format", [*FORMATS, "all"])
def test_notes_bcc_and_full_paths_are_one_choice(tmp_path, run, format):
    mark(write(tmp_path, {"in/1.eml": ADVICE}), OPENING, "note")
    private = ["wombat", "hidden.reader", tmp_path.parent.name]
    text = run(format, "--whole-thread")
    assert not any(each in text for each in private) and "1.eml" in text
    expected = private[1:] if format in ("svg", "dot", "graphml") else private
    assert all(each in run(format, "--private") for each in expected)
    assert all(each in run("jsonl") for each in private)


def test_a_topic_is_not_named_in_the_words_of_a_dropped_sentence(tmp_path):
    (graph,) = graphs(write(tmp_path, {"1.eml": ADVICE}))
    topics = Topic(0, "the landlord"), Topic(1, "Quokka clause")
    analysis = replace(api.analyse_graph(graph), topics=topics, topic_of=(0, 1, 1))
    selection = Selection(analysis, frozenset({0, 2}), annotations=Annotations(dropped=frozenset({1})))
    assert [topic.label for topic in handed_over(selection).analysis.topics] == ["the landlord", "Topic 2"]
    assert handed_over(replace(selection, whole_thread=True)).analysis.topics == topics


@pytest.mark.parametrize("format", FORMATS)
def test_sentences_left_out_between_two_are_marked(tmp_path, format):
    (graph,) = graphs(write(tmp_path, {"1.eml": mail("Go on. Then stop. Go back.")}))
    select = partial(Selection, api.analyse_graph(graph))
    assert "[…]" in "".join(render(format, [select(frozenset({0, 2}))]))
    assert "[…]" not in "".join(render(format, [select(frozenset({1, 2}))]))


def test_the_messages_of_a_search_are_chosen_with_a_count_of_those_that_cannot_be_withheld(tmp_path):
    write(tmp_path, {f"{n}.eml": data for n, data in enumerate(MATTER)})
    mark(tmp_path, OFFER, "withhold")

    def chosen(query):
        with api.open_mail(tmp_path) as opened:
            found = messages.choose_matching((tmp_path,), [c.id for c in opened.conversations(query)], query)
        return [message.message_id.partition("@")[0] for message in found.messages], found.with_withheld

    assert chosen("from:lena ") == (["offer", "forward", "signed"], 1)
    assert chosen("subject:warehouse is:inclusive ") == (["refusal", "signed"], 1)
    assert chosen("coach ") == (["outing"], 0)
