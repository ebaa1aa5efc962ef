"""Each folder of tests/cases is exported and compared with its expected.json, whose keys the README lists."""

import json

import networkx as nx
import pytest
from casefolders import CASES, FOLDER, mail_of


class Export:
    def __init__(self, conversations):
        self.graph, self.sentences = nx.DiGraph(), []
        self.messages = [message for conversation in conversations for message in conversation["messages"]]
        for conversation in conversations:
            name = conversation["id"]
            self.graph.add_nodes_from(((name, f["id"]), f) for f in conversation["fragments"])
            self.graph.add_edges_from(((name, e["from"]), (name, e["to"])) for e in conversation["edges"])
            self.sentences += [{**s, "node": (name, s["fragment"])} for s in conversation["sentences"]]

    def holders(self, phrase):
        return [s for s in self.sentences if "".join(phrase.split()) in "".join(s["text"].split())]

    def __getitem__(self, phrase):
        (sentence,) = self.holders(phrase)
        return sentence["node"]


def check_sentences(wanted, got):
    for kind in "new", "hidden":
        for phrase in wanted.pop(kind, ()):
            assert got.graph.nodes[got[phrase]]["hidden"] == (kind == "hidden"), phrase
    assert [phrase for phrase in wanted.pop("absent", ()) if got.holders(phrase)] == []
    for phrase, author in wanted.pop("authors", {}).items():
        assert author.lower() in (got.graph.nodes[got[phrase]]["author"] or "").lower(), phrase
    for phrase, role in wanted.pop("roles", {}).items():
        assert any(role in sentence["roles"] for sentence in got.holders(phrase)), phrase


def check_edges(wanted, got):
    for reply, target in wanted.pop("replies", ()):
        assert got[target] in nx.descendants(got.graph, got[reply]), (reply, target)
    for one, other in wanted.pop("apart", ()):
        assert got[one] != got[other]
    if "edges" in wanted:
        assert set(got.graph.edges) == {(got[reply], got[target]) for reply, target in wanted.pop("edges")}


def check_headers(wanted, messages):
    for subject in wanted.pop("subjects", ()):
        assert any(subject in message["subject"] for message in messages), subject
    people = " ".join(p or "" for m in messages for p in (m["from"], *m["to"], *m["cc"], *m["bcc"]))
    assert [name for name in wanted.pop("people", ()) if name not in people] == []
    assert set(wanted.pop("attachments", ())) <= {a["name"] for m in messages for a in m["attachments"]}


@pytest.mark.parametrize("name", CASES)
def test_case(name, export, tmp_path):
    wanted = json.loads((FOLDER / name / "expected.json").read_text("utf-8"))
    mail = mail_of(name, tmp_path)
    conversations = export(mail)
    got = Export(conversations)
    assert (len(got.messages), len(conversations)) == (wanted.pop("messages"), wanted.pop("conversations"))
    check_sentences(wanted, got)
    check_edges(wanted, got)
    check_headers(wanted, got.messages)
    for query, count in wanted.pop("queries", {}).items():
        assert len(export(mail, f"--query={query}")) == count, query
    assert wanted.keys() == {"about"}, "a key that nothing checks"


def test_figure_1_has_ten_fragments_one_hidden_and_eleven_edges(export):
    (conversation,) = export(FOLDER / "figure-1" / "mail")
    assert [fragment["hidden"] for fragment in conversation["fragments"]].count(True) == 1
    assert (len(conversation["fragments"]), len(conversation["edges"])) == (10, 11)
