from dataclasses import replace

import pytest
from mailbuilder import graph_of, mail
from pumpthread import MESSAGES, PUMP, place_of, thread
from sketch import sketch

from fqgview.analysis.analyse import analyse
from fqgview.analysis.brief import make_brief
from fqgview.analysis.discourse.positions import is_no_position
from fqgview.analysis.model import Options, Role, Status
from fqgview.analysis.prose import Prose


def texts(analysis, sentences):
    return [analysis.graph.sentences[index].text for index in sentences]


@pytest.mark.parametrize("summarizer", ["cws-plus", "cws", "mead"])
def test_roles_and_status_with_any_summarizer(summarizer):
    analysis = analyse(PUMP, Options(summarizer))
    assert analysis.status == Status.SETTLED
    assert Role.ASK in analysis.roles[place_of("stalls after ten minutes")]
    assert Role.OUTCOME in analysis.roles[place_of("replace the intake filter")]
    assert {Role.ASK, Role.REQUEST} == set(analysis.roles[place_of("How can I keep")])
    assert analysis.roles[place_of("two herons")] == ()


def test_rhetorical_and_answered_questions_are_not_open():
    assert analyse(graph := thread([*MESSAGES[:4], MESSAGES[5]])).understanding.open_questions == (
        place_of("spare basin brushes", graph),
    )


def test_a_question_that_is_answered_in_another_branch_is_not_open():
    answer = "The council keeps the spare basin brushes in the depot."
    authors, bodies = zip(*MESSAGES[:4], MESSAGES[5], ("Eve", answer), strict=True)
    edges = [(post, post - 1) for post in range(1, 5)] + [(5, 0)]
    assert analyse(sketch(*bodies, edges=edges, authors=authors)).understanding.open_questions == ()


def test_a_thread_that_ends_in_failure_is_unsettled():
    assert analyse(thread(MESSAGES[:3])).status == Status.UNSETTLED


def test_one_message_settles_nothing_and_its_question_is_open():
    analysis = analyse(sketch("Thanks, that worked. | Could you send me the invoice?"))
    assert (analysis.status, analysis.understanding.outcomes) == (Status.UNSETTLED, ())
    assert analysis.understanding.open_questions == (1,)


def test_an_automatic_reply_answers_nothing():
    graph = sketch("Could you approve the new shelves?", "The new shelves are approved.", edges=[(1, 0)])
    automatic = replace(graph.posts[1], message=replace(graph.posts[1].message, automatic=True))
    assert analyse(graph).understanding.open_questions == ()
    analysis = analyse(replace(graph, posts=(graph.posts[0], automatic)))
    assert (analysis.status, analysis.understanding.open_questions) == (Status.UNSETTLED, (0,))


@pytest.mark.parametrize(
    ("text", "is_request"),
    [
        ("Please send me the signed lease by Friday.", True),
        ("Can you check the figures?", True),
        ("Please let me know if you have any questions.", False),
        ("The lease runs until May.", False),
    ],
)
def test_requests(text, is_request):
    analysis = analyse(sketch(f"The landlord wrote to us about the hall last week. | {text}"))
    assert (Role.REQUEST in analysis.roles[1]) == is_request


def test_another_language_gets_roles_from_its_cues():
    graph = sketch(
        "Die Pumpe im Brunnen funktioniert nicht mehr. | Kann jemand sagen, woran das liegt?",
        "Der Filter am Einlauf ist verstopft und muss getauscht werden.",
        "Danke, das hat geklappt!",
        edges=[(1, 0), (2, 1)],
        authors=["Ada", "Ben", "Ada"],
        language="de",
    )
    analysis = analyse(graph)
    assert (analysis.status, analysis.understanding.requests, analysis.context[3]) == (
        Status.SETTLED,
        (1,),
        (2,),
    )


@pytest.mark.parametrize(
    ("messages", "sentence", "needs"),
    [
        (["Here is what the log of the pump says: | $ E4 | Odd weather."], 0, (1,)),
        (
            ["The choir needs these things today: | - chairs | - lamps | Nothing more for the concert."],
            0,
            (1, 2),
        ),
        (["We booked the town hall with | $ book() | and Bo confirmed our June date."], 0, (1, 2)),
        (["We booked the town hall with | $ book() | and Bo confirmed our June date."], 2, (0, 1)),
        (["Oil the pump bearing every week. | Otherwise the motor seizes within a month."], 1, (0,)),
        (["The weather was fine. | We should paint the hall green.", "I agree."], 2, (1,)),
        (
            ["The choir needs these things today: | - chairs | - lamps | - a tuned piano for the stage"],
            3,
            (0,),
        ),
        (
            ["We should paint it.", "I agree with you on the colour. | However, paint costs far too much."],
            1,
            (2,),
        ),
        (["The log of the pump says this: | $" + " E4 flow low" * 40], 0, None),
        (["The tiles are attached here:", "The roofer comes on Monday morning."], 0, None),
        (["The roof leaks badly today. | The roofer comes on Monday morning."], 1, None),
    ],
)
def test_context(messages, sentence, needs):
    graph = sketch(*messages, edges=[(1, 0)][: len(messages) - 1])
    assert analyse(graph).context.get(sentence) == needs


def test_a_confirmation_brings_what_it_confirms():
    analysis = analyse(PUMP)
    (needed,) = texts(analysis, analysis.context[place_of("That fixed it")])
    assert "replace the intake filter" in needed


@pytest.mark.parametrize(
    "text",
    [
        "Thanks, and have a lovely day!",
        "2) a larger filter which would keep the leaves out of the pump.",
        "pump0 intake filter ERROR E4 flow=0.2 motor stalled retry 3 aborted",
        "Would a larger filter keep the leaves out of the pump for good?",
    ],
)
def test_the_last_word_is_no_sign_off_torn_item_log_or_question(text):
    graph = thread([MESSAGES[0], MESSAGES[3], ("Ben", text)])
    assert graph.post_of(graph.sentences[analyse(graph).understanding.last_word]).index == 1


def test_the_last_word_of_a_long_debate_is_not_its_closing_tangent():
    debate = [(f"P{n}", f"I think the fountain pump stalls because seal{n} leaks.") for n in range(24)]
    tangent = [
        (f"Q{n}", f"I think the summer fair should sell cake{n} because it is cheap.") for n in range(3)
    ]
    graph = thread([MESSAGES[0], *debate, *tangent])
    assert "pump" in graph.sentences[analyse(graph).understanding.last_word].text


def test_a_robots_report_is_neither_the_last_word_nor_in_the_summary():
    report = "kbuild test robot", "Your patch causes a warning because the pump driver lacks a header."
    analysis = analyse(graph := thread([MESSAGES[0], MESSAGES[3], report]))
    assert analysis.ranking[-1] == len(graph.sentences) - 1 != analysis.understanding.last_word


def test_a_pasted_document_is_nobodys_position():
    text = (
        "I like the idea of a larger filter. | The manual says:\n\nThe filter must be replaced every autumn."
    )
    graph = graph_of(
        mail("Which filter do we need?", id="a"), mail(text.replace(" |", ""), parent="a", date=2)
    )
    assert is_no_position(Prose(graph)).tolist()[1::2] == [False, True]


def test_the_last_patch_of_a_series_is_not_its_last_word():
    diff = "\n\n--- a/pump.c\n+++ b/pump.c\n@@ -1 +1 @@\n-a\n+b\n"
    graph = graph_of(
        mail("This series makes the pump start slowly.", subject="[PATCH 0/1] pump", id="a", date=1),
        mail(
            f"The motor draws less current with a ramp.{diff}", subject="[PATCH 1/1] ramp", parent="a", date=2
        ),
    )
    assert make_brief(analyse(graph), lit=range(2)).latest == ()
