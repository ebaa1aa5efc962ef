from dataclasses import replace

import pytest
from sketch import sketch

from fqgview.analysis.analyse import analyse
from fqgview.analysis.discourse.patches import find_patches
from fqgview.analysis.model import Status, Verdict
from fqgview.analysis.prose import Prose


def series(*mails):
    """Each mail is (author, subject, parent, text)."""
    edges = [(post, mail[2]) for post, mail in enumerate(mails) if mail[2] is not None]
    graph = sketch(*(mail[3] for mail in mails), edges=edges, authors=[mail[0] for mail in mails])
    posts = (
        replace(post, message=replace(post.message, subject=mail[1]))
        for post, mail in zip(graph.posts, mails, strict=True)
    )
    return replace(graph, posts=tuple(posts))


SERIES = [
    ("Ada", "[pumps] [PATCH v2 0/2] quieter pumps", None, "These make the pumps quieter."),
    ("Ada", "[pumps] [PATCH v2 1/2] motor: slow the start", 0, "Start slowly. | $ diff"),
    ("Ada", "[pumps] [PATCH v2 2/2] valve: close softly", 0, "Close softly. | $ diff"),
]


def test_patches_are_named_and_the_cover_letter_is_none():
    assert [(p.post, p.number, p.title, p.verdict) for p in find_patches(Prose(series(*SERIES)))] == [
        (1, "1/2", "motor: slow the start", Verdict.UNANSWERED),
        (2, "2/2", "valve: close softly", Verdict.UNANSWERED),
    ]


@pytest.mark.parametrize(
    ("review", "verdict"),
    [
        ("Applied, thanks.", Verdict.APPLIED),
        ("Thanks, queued for the next release.", Verdict.APPLIED),
        ("Why so slow? | I have merged it anyway.", Verdict.APPLIED),
        ("Thanks, I'll pick this up.", Verdict.APPLIED),
        ("$ x\nReviewed-by: Ben <ben@example.org>", Verdict.ACKED),
        ("Looks good to me.", Verdict.ACKED),
        ("This cannot be applied to my tree.", Verdict.QUESTIONED),
        ("Has this been applied?", Verdict.QUESTIONED),
        ("The voltage applied to the motor is too high.", Verdict.QUESTIONED),
        ("I can't ack this.", Verdict.QUESTIONED),
        ("NACK", Verdict.QUESTIONED),
        ("The driver drops the ack packet.", Verdict.QUESTIONED),
    ],
)
def test_verdicts(review, verdict):
    first, second = find_patches(Prose(series(*SERIES, ("Ben", "Re: [PATCH v2 1/2] motor", 1, review))))
    assert (first.verdict, second.verdict) == (verdict, Verdict.UNANSWERED)


def test_the_author_does_not_review_their_own_patch():
    graph = series(*SERIES, ("Ada", "Re: [PATCH v2 1/2] motor", 1, "Looks good on my machine."))
    assert find_patches(Prose(graph))[0].verdict == Verdict.UNANSWERED


def test_applying_the_cover_letter_settles_the_series():
    analysis = analyse(series(*SERIES, ("Ben", "Re: [PATCH v2 0/2] quieter pumps", 0, "Series applied.")))
    assert [patch.verdict for patch in analysis.patches] == [Verdict.APPLIED] * 2
    assert (analysis.status, analysis.understanding.outcomes) == (Status.SETTLED, (5,))
    assert analyse(series(*SERIES)).status == Status.UNSETTLED


def test_a_series_is_about_its_cover_letter_however_short():
    cover = ("Ada", SERIES[0][1], None, "Small stuff... | $ Ada (2): motor, valve")
    review = ("Ben", "Re: " + SERIES[2][1], 2, "This fails to build with my valve driver, can you rebase it?")
    analysis = analyse(series(cover, *SERIES[1:], review))
    assert (analysis.understanding.asks[0], analysis.context[0]) == (0, (1,))
