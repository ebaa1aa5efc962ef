from mailbuilder import graph_of, mail
from springfair import FAIR, HIDDEN

from fqgview.library.search.query import parse
from fqgview.present.matches import matching, snippet


def texts(query):
    graph = graph_of(*FAIR)
    return [graph.sentences[i].text for i in sorted(matching(parse(query), graph))]


def test_words_author_and_kind_narrow_the_matches_together():
    assert len(texts("posters")) == 4
    assert texts("posters from:ben") == ["That budget is generous for posters."]
    assert texts("posters has:recovered") == texts("from:patel") == [HIDDEN]
    assert texts("from:ben has:recovered") == []


def test_a_query_without_such_terms_matches_everything():
    assert len(texts("after:2020")) == len(graph_of(*FAIR).sentences)


def test_a_snippet_starts_near_the_word():
    graph = graph_of(mail("We walked " + "on and " * 30 + "at last we found the quince tree."))
    found = snippet(parse("quince"), graph)
    assert found.startswith("…") and found.index("quince") < 40
