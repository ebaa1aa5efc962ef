"""Who may close a matter, with which words, and what reopens it."""

from dataclasses import replace

import pytest
from pumpthread import thread

from fqgview.analysis.analyse import analyse

ASK = "Ada", "The radio drops samples after a minute at full rate. | How can I stop that?"
ADVICE = "Bo", "You should raise the size of the receive buffer and try again."


def ending(*messages, language="en", addressed=False, subject=None):
    graph = replace(thread(messages), language=language)
    if addressed or subject:
        to = (graph.posts[1].author,) if addressed else ()
        first = replace(graph.posts[0], message=replace(graph.posts[0].message, to=to, subject=subject or ""))
        graph = replace(graph, posts=(first, *graph.posts[1:]))
    found = analyse(graph).understanding.ending
    return None if found is None else graph.sentences[found].text


@pytest.mark.parametrize(
    ("writer", "text"),
    [
        ("Ada", "That fixed it, thank you."),
        ("Ada", "It runs normally now."),
        ("Ada", "But that fixed it."),
        ("Ada", "Thanks, that answers my question."),
        ("Ada", "Never mind, the cable was loose."),
        ("Ada", "Agreed: we buy the larger model in May."),
        ("Cy", "Fixed in the trunk."),
        ("Cy", "I have committed a larger default buffer."),
    ],
)
def test_somebody_with_standing_closes_it(writer, text):
    assert ending(ASK, ADVICE, (writer, text)) == text


@pytest.mark.parametrize(
    ("writer", "text"),
    [
        ("Ada", "I raised it and nothing changed. | This issue must be solved before our field trial."),
        ("Ada", "This needs to be fixed now."),
        ("Ada", "Turns out these images were incorrect!"),
        ("Ada", "I wish that worked."),
        ("Ada", "That worked on the bench, but not in the field."),
        ("Ada", "It worked on the bench but not in the field."),
        ("Ada", "I believe that fixed it."),
        ("Ada", "That worked. | Unfortunately the second unit still fails."),
        ("Ada", "That makes sense. | I will try it tomorrow."),
        ("Ada", "That helps. | What size should the buffer have?"),
        ("Ada", "Thanks for the reply."),
        ("Cy", "That fixed it for my own radio."),
        ("Cy", "Agreed."),
        ("Cy", "Sounds good."),
        ("Cy", "It will be fixed in the next release."),
        ("Cy", "Has this been fixed?"),
    ],
)
def test_wishes_reservations_and_bystanders_close_nothing(writer, text):
    assert ending(ASK, ADVICE, (writer, text)) is None


@pytest.mark.parametrize(
    ("writer", "text", "stands"),
    [
        ("Bo", "Glad to hear it.", True),
        ("Ada", "I spoke too soon.", False),
        ("Ada", "The error appeared at night as well.", False),
        ("Ada", "How do I make the setting last?", False),
        ("Cy", "That setting breaks the older model.", False),
    ],
)
def test_what_follows_may_reopen_it(writer, text, stands):
    assert bool(ending(ASK, ADVICE, ("Ada", "That fixed it."), (writer, text))) == stands


@pytest.mark.parametrize("addressed", [True, False])
def test_only_the_person_asked_can_grant(addressed):
    found = ending(("Ada", "May I order new shelves?"), ("Bo", "Fine with me."), addressed=addressed)
    assert bool(found) == addressed


def test_passing_on_a_decision_closes_nothing():
    news = "Ada", "The permit for the new shelves has been approved today."
    assert ending(news, ("Bo", "The permit is approved."), addressed=True) is None


@pytest.mark.parametrize(
    ("replies", "closes"),
    [
        ([("Bo", "Applied, thanks.")], True),
        ([("Bo", "Looks good to me.")], False),
        ([("Bo", "The name is wrong."), ("Ada", "That is fixed now.")], False),
        ([("Bo", "Applied, thanks."), ("Cy", "Please revert it.")], False),
    ],
)
def test_a_patch_ends_by_being_applied(replies, closes):
    found = ending(("Ada", "The buffer is too small for full rate."), *replies, subject="Re: [PATCH] radio")
    assert bool(found) == closes


@pytest.mark.parametrize(
    ("text", "closes"),
    [("Beschlossen: Das Fest ist am 3. Mai.", True), ("Das muss bis Mai gelöst werden.", False)],
)
def test_another_language(text, closes):
    messages = ("Ada", "Wann soll das Fest sein?"), ("Bo", "Im Juni regnet es oft."), ("Ada", text)
    assert bool(ending(*messages, language="de")) == closes
