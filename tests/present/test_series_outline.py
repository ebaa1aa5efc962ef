"""The brief and the topics of a patch series."""

from mailbuilder import graph_of
from patchbuilder import BEN, CY, reply, series

from fqgview.analysis.analyse import analyse
from fqgview.analysis.model import Options
from fqgview.present.brief import outline


def test_a_remark_names_the_patch_that_it_is_about():
    remarks = reply("v1.2@x", "This leaks the oil can."), reply("v1.0@x", "I like the idea.", sender=CY)
    analysis = analyse(graph_of(*series(3), *remarks))
    told = outline(analysis, lit=analysis.ranking)
    names = {said.sentences[0].text: said.name for part in told.parts for said in part.statements}
    assert names["This leaks the oil can."] == "Ben Okafor, on patch 2"
    assert names["I like the idea."] == "Cy Moss"


def test_a_bare_ack_has_the_topic_of_its_patch():
    acks = (reply(f"v1.{n}@x", f"Reviewed-by: {BEN}", id=f"ack{n}@x") for n in range(1, 9))
    analysis = analyse(graph := graph_of(*series(8), *acks), Options(topics=3))
    topics = [analysis.topic_of[graph.sentences_of(post)[-1]] for post in graph.posts]
    assert len(set(topics)) > 1
    assert topics[9:] == [topics[post.parent] for post in graph.posts[9:]]
