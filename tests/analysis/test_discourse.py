from dataclasses import replace

import pytest
from pumpthread import MESSAGES, PUMP, place_of, thread
from sketch import sketch

from fqgview.analysis.analyse import analyse
from fqgview.analysis.model import Options, Role, Status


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
    assert analyse(PUMP).understanding.open_questions == (place_of("spare basin brushes"),)


def test_a_question_that_is_answered_in_another_branch_is_not_open():
    answer = "The council keeps the spare basin brushes in the depot."
    authors, bodies = zip(*MESSAGES, ("Eve", answer), strict=True)
    edges = [(post, post - 1) for post in range(1, 6)] + [(6, 0)]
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
    discourse = analyse(graph).discourse
    assert (discourse.status, discourse.requests, discourse.context[3]) == (Status.SETTLED, (1,), (2,))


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
    ("text", "is_position"),
    [
        ("I think a larger filter would keep the leaves out of the pump.", True),
        ("That would keep the leaves out of the pump for the whole autumn.", False),
        ("2) a larger filter which would keep the leaves out of the pump.", False),
        ("(I think a larger filter would keep the leaves out of the pump.)", False),
        ("Would a larger filter keep the leaves out of the pump for good?", False),
    ],
)
def test_a_position_is_a_statement_that_stands_alone(text, is_position):
    graph = thread([MESSAGES[0], ("Ben", text)])
    assert analyse(graph).discourse.positions == (place_of(text, graph),) * is_position


@pytest.mark.parametrize(
    ("language", "ask", "opinion", "decision"),
    [
        (
            "en",
            "When should we hold the fair?",
            "June is often wet.",
            "Agreed: the fair is on 3 May in the park.",
        ),
        (
            "de",
            "Wann soll das Fest sein?",
            "Im Juni regnet es oft.",
            "Beschlossen: Das Fest ist am 3. Mai im Park.",
        ),
    ],
)
def test_a_decision_is_the_outcome(language, ask, opinion, decision):
    graph = sketch(ask, opinion, decision, edges=[(1, 0), (2, 1)], authors=["A", "B", "A"], language=language)
    discourse = analyse(graph).discourse
    assert (discourse.has_clear_outcome, discourse.outcomes[0]) == (True, 2)
