import json
from pathlib import Path

import networkx as nx
import pytest

CASES = sorted(path.parent for path in Path(__file__).with_name("cases").glob("*/expected.json"))


class Export:
    def __init__(self, conversations):
        self.graph, self.sentences = nx.DiGraph(), []
        self.messages = [message for conversation in conversations for message in conversation["messages"]]
        for conversation in conversations:
            name = conversation["id"]
            self.graph.add_nodes_from(((name, f["id"]), f) for f in conversation["fragments"])
            self.graph.add_edges_from(((name, e["from"]), (name, e["to"])) for e in conversation["edges"])
            self.sentences += [((name, s["fragment"]), s["text"]) for s in conversation["sentences"]]

    def holders(self, phrase):
        return [node for node, text in self.sentences if phrase.replace(" ", "") in "".join(text.split())]

    def __getitem__(self, phrase):
        (node,) = self.holders(phrase)
        return node


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, export):
    wanted = json.loads((case / "expected.json").read_text("utf-8"))
    conversations = export(case / "mail")
    got = Export(conversations)
    assert (len(got.messages), len(conversations)) == (wanted["messages"], wanted["conversations"])
    for kind in "new", "hidden":
        for phrase in wanted.get(kind, ()):
            assert got.graph.nodes[got[phrase]]["hidden"] == (kind == "hidden"), phrase
    assert [phrase for phrase in wanted.get("absent", ()) if got.holders(phrase)] == []
    for phrase, author in wanted.get("authors", {}).items():
        assert author.lower() in got.graph.nodes[got[phrase]]["author"].lower()
    for reply, target in wanted.get("replies", ()):
        assert got[target] in nx.descendants(got.graph, got[reply]), (reply, target)
    for one, other in wanted.get("apart", ()):
        assert got[one] != got[other]
    for subject in wanted.get("subjects", ()):
        assert any(subject in message["subject"] for message in got.messages)
    if "edges" in wanted:
        assert set(got.graph.edges) == {(got[reply], got[target]) for reply, target in wanted["edges"]}


def test_figure_1_has_ten_fragments_one_hidden_and_eleven_edges(export):
    (conversation,) = export(CASES[0].with_name("figure-1") / "mail")
    assert [fragment["hidden"] for fragment in conversation["fragments"]].count(True) == 1
    assert (len(conversation["fragments"]), len(conversation["edges"])) == (10, 11)
