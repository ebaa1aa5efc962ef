"""A sentence knows where it stands in the mail, and so how it was formatted."""

import copy

import networkx as nx
import pytest
from mailbuilder import asides, graph_of, mail, said

from fqgview.graph import build
from fqgview.graph.model import Said, StruckText
from fqgview.graph.ordering import dependency_order

HTML = {"Content-Type": "text/html; charset=utf-8"}
BO = "Bo Ek <bo@example.org>"


def source_of(graph, sentence):
    source = sentence.source
    return source.post, graph.posts[source.post].message.body[source.start : source.end]


def test_recovered_text_points_into_the_message_that_quotes_it():
    graph = graph_of(mail("Bo Ek wrote:\n> It is free.  It costs\n> nothing at all.\n\n  Good. Book it."))
    assert [source_of(graph, sentence) for sentence in graph.sentences] == [
        (1, "It is free."),
        (1, "It costs\n> nothing at all."),
        (1, "Good."),
        (1, "Book it."),
    ]


def test_a_recovered_sentence_that_grows_points_to_its_fullest_quote():
    whole = "The hall costs ninety pounds for the whole evening."
    graph = graph_of(
        mail(f"Bo Ek wrote:\n> {whole[:32]}\n\nFair.", parent="gone@x", date=9),
        mail(f"Bo Ek wrote:\n> Hello there. {whole} Goodbye then.\n\nDear.", parent="gone@x", date=10),
    )
    (sentence,) = (sentence for sentence in graph.sentences if sentence.text == whole)
    assert source_of(graph, sentence) == (2, whole)


@pytest.mark.parametrize(
    ("body", "text", "struck"),
    [
        ("We should <s>not</s> go.", "We should go.", [(10, "not")]),
        ("<del>Never</del> Always go.", "Always go.", [(0, "Never")]),
        ("We go on Friday <s>or</s> <s>Monday</s>.", "We go on Friday.", [(15, "or Monday")]),
        ("It is <s>un</s>likely.", "It is likely.", [(6, "un")]),
        ("It costs <s>£40</s>£50 now.", "It costs £50 now.", [(9, "£40")]),
        ("我们<s>不</s>去。", "我们去。", [(2, "不")]),
        ("Meet on <s>Monday.</s> Friday, please.", "Meet on Friday, please.", [(8, "Monday.")]),
    ],
)
def test_struck_words_leave_the_sentence(body, text, struck):
    (sentence,) = graph_of(mail(body, headers=HTML)).sentences
    assert (sentence.text, sentence.struck) == (text, tuple(StruckText(*pair) for pair in struck))


def test_a_struck_sentence_is_folded_and_a_plain_quote_of_it_is_not_recovered():
    text = "The concert is called off for this year. We sing on Friday after all."
    first = mail(f"<s>{text[:40]}</s>{text[40:]}", id="1@x", date=9, headers=HTML)
    graph = graph_of(first, mail(f"> {text}\n\nGood.", sender=BO, parent="1@x", date=10))
    assert (said(graph), asides(graph), len(graph.posts)) == (
        [text[41:], "Good."],
        [("struck-out text", text[:40])],
        2,
    )


def test_tracing_leaves_the_zoned_body_as_it_was(monkeypatch):
    copies, original = [], build.traced_copy

    def remember(body, words_of):
        copies.append((body, copy.deepcopy(body)))
        return original(body, words_of)

    monkeypatch.setattr(build, "traced_copy", remember)
    graph = graph_of(mail("Answers inline.\n\nBo Ek wrote:\n> Shall we hire the hall? [Ada] Yes, we shall."))
    assert said(graph)[-1] == "[Ada] Yes, we shall."
    assert [repr(body) for body, _ in copies] == [repr(before) for _, before in copies] != []


def test_to_networkx():
    graph = graph_of(mail("When?", id="1@x", date=9), mail("In May.", sender=BO, parent="1@x", date=10))
    network = graph.to_networkx()
    assert nx.is_directed_acyclic_graph(network)
    assert network.nodes[1] == {"text": "In May.", "post": 1, "author": BO, "hidden": False}
    assert list(network.edges(data=True)) == [(1, 0, {"basis": "header", "weak": False})]


def test_a_cycle_keeps_the_given_order_and_the_rest_follows_its_needs():
    assert dependency_order("abcd", {"a": "d", "b": "c", "c": "b"}) == list("bcda")


def test_quotes_and_asides_point_into_their_message():
    quote, closing = "Bo Ek wrote:\n> It is free.", "Regards,\n\n--\nAda Renner\nada@example.org"
    post = graph_of(mail(f"Hi Bo,\n\n{quote}\n\nBook it.\n\n{closing}")).posts[1]
    ranges = [block.source for block in post.blocks if not isinstance(block, Said)]
    assert [post.message.body[found.start : found.end] for found in ranges] == ["Hi Bo,", quote, closing]
