"""What a model has read is followed by the exports and the search, until its mail changes."""

import pytest
from mailbuilder import graph_of, mail, write
from modelserver import ModelServer, completion

from fqgview import api
from fqgview.analysis.prose import Prose
from fqgview.cli import main
from fqgview.evaluate import measure_reader
from fqgview.evaluate.long_threads import KeyPoint, LongThread
from fqgview.userdata import store
from fqgview.userdata.annotations import Annotations

ASK = mail("The rent doubles in May. Should we move to the library?", subject="Rent", id="1@x", date=9)
REPLY = {"sender": "Ben <ben@example.org>", "subject": "Re: Rent", "parent": "1@x"}
ANSWER = mail("The alarm code is zebrafish. From June our home is the library.", id="2@x", date=10, **REPLY)


@pytest.fixture
def server():
    with ModelServer() as running:
        running.reply = lambda question: question.answer(
            key_sentences=question.numbers("From June", "Should we"),
            ask=question.numbers("Should we"),
            ending=question.numbers("From June")[0],
            topics=[{"label": "move to the library", "ranges": [[1, len(question.sentences)]]}],
        )
        yield running


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, {"1.eml": ASK, "2.eml": ANSWER})


def verdict(conversations):
    (conversation,) = conversations
    return conversation["read_by"], conversation["status"]


def test_the_export_follows_the_model_and_names_it(export, server, folder, capfd):
    assert verdict(export(folder)) == ("built-in", "unsettled")
    (conversation,) = export(folder, "--llm", server.address)
    assert verdict([conversation]) == ("owl", "settled")
    assert min(conversation["sentences"], key=lambda s: s["rank"])["text"].startswith("From June")
    assert [topic["label"] for topic in conversation["topics"]] == ["move to the library"]
    main(["export", str(folder), "--format", "text"])
    assert "read by owl" in capfd.readouterr().out


def test_a_reading_is_kept_until_the_thread_changes(export, server, folder):
    export(folder, "--llm", server.address)
    export(folder, "--llm", server.address, "--llm-model", "owl")
    assert verdict(export(folder, "--query", "is:settled")) == ("owl", "settled")
    assert len(server.questions) == 1
    write(folder, {"3.eml": mail("Not so fast.", id="3@x", date=11, **REPLY)})
    assert verdict(export(folder)) == ("built-in", "unsettled")


def test_a_reading_is_erased_with_its_mail(export, server, folder, home):
    def readings():
        return sum(path.read_bytes().count(b"close reading") for path in home.rglob("*") if path.is_file())

    write(folder, {"other.eml": mail("Tea at four.", subject="Tea", id="9@x")})
    export(folder, "--llm", server.address, "--query", "rent")
    assert readings()
    for name in "1.eml", "2.eml":
        (folder / name).unlink()
    export(folder)
    assert not readings()


def test_withheld_text_is_not_sent(export, server, folder):
    write(folder, {"3.eml": mail("> The alarm code is zebrafish.\n\nNoted.", id="3@x", date=11, **REPLY)})
    with api.open_mail(folder) as opened:
        (conversation,) = opened.conversations()
    graph = api.analyse(conversation).graph
    store.apply(Annotations().withholding(graph, next(s.index for s in graph.sentences if "zebra" in s.text)))
    export(folder, "--llm", server.address)
    api.analyse(conversation, llm=server.address)
    assert ["zebrafish" in str(question.body) for question in server.questions] == [False, False]


def test_a_bad_reply_leaves_the_built_in_result(export, server, folder):
    server.reply = lambda _: "Banana"
    assert verdict(export(folder, "--llm", server.address)) == ("built-in", "unsettled")
    assert export.errors == "fqgview: owl has not read 'Rent': the reply does not follow the schema\n"


def test_a_declined_model_gets_no_mail(export, server, folder):
    server.passes_trial, server.reply = False, lambda question: question.answer()
    assert verdict(export(folder, "--llm", server.address)) == ("built-in", "unsettled")
    assert "is declined" in export.errors and not server.questions


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--llm", "http://name.invalid/v1"], "on this machine"), (["--llm-model", "owl"], "needs")],
)
def test_wrong_options_stop_the_export(folder, capfd, options, cause):
    assert main(["export", str(folder), *options]) == 1
    output, errors = capfd.readouterr()
    assert cause in errors and not output


def test_the_api(server, folder):
    with api.open_mail(folder) as opened:
        (conversation,) = opened.conversations()
    analysis = api.analyse(conversation, llm=server.address, llm_model="owl")
    assert (analysis.understanding.read_by, analysis.status) == ("owl", api.Status.SETTLED)
    server.reply = lambda _: (500, {})
    analysis = api.analyse(conversation, llm=server.address)
    assert analysis.understanding.read_by == "built-in"
    assert analysis.problems == ("the server failed with status 500; the built-in reading stands",)
    with pytest.raises(api.FqgviewError, match="not an address on this machine"):
        api.analyse(conversation, llm="name.invalid")


def test_evaluate_scores_the_model_and_says_how_much_it_read(server, tmp_path, monkeypatch, capfd):
    prose = Prose(graph_of(ASK, ANSWER))
    point = KeyPoint("outcome", 3, frozenset([3]))
    thread = LongThread(
        "rent", prose, tuple(prose.texts), (point,), api.Status.SETTLED, *[frozenset()] * 2, ()
    )
    monkeypatch.setattr(measure_reader, "read_extra_threads", lambda *_: [thread] * 3)
    answer = server.reply
    server.reply = lambda question: completion(answer(question), tokens=700)
    assert main(["evaluate", str(tmp_path), "--llm", server.address, "--threads", "2"]) == 0
    report = " ".join(capfd.readouterr().out.split())
    assert "| owl | 1.000 [1.00, 1.00] | 1.000 [1.00, 1.00] |" in report and "or 1,400 tokens" in report
