import pytest

from fqgview.paths import resource
from fqgview.text.cues import Cue, cues_in, phrases
from fqgview.text.words import words


@pytest.mark.parametrize(
    ("language", "text", "cues"),
    [
        ("en", "By the way, let's book the hall.", {Cue.SHIFT, Cue.PROPOSAL}),
        ("en", "The hall stands by the way.", set()),
        ("en", "Thanks, it is now fixed.", {Cue.COURTESY, Cue.THANKS, Cue.OUTCOME, Cue.DECISION}),
        ("en", "Tell me if it is fixed.", set()),
        ("en", "Mine is fixed, if memory serves.", {Cue.OUTCOME}),
        ("en", "That worked.", {Cue.REFERENCE, Cue.SUCCESS}),
        ("en", "I hope that worked.", set()),
        ("de", "Alles ist nicht erledigt.", set()),
        ("de", "Übrigens: das ist erledigt.", {Cue.SHIFT, Cue.OUTCOME}),
        ("zh", "另外我建议星期五开会", {Cue.SHIFT, Cue.PROPOSAL}),
        ("fi", "Thanks", set()),
    ],
)
def test_cues(language, text, cues):
    assert cues_in(words(text), language) - {Cue.NOW, Cue.WORKING, Cue.COMPLETION, Cue.CONFIRMATION} == cues


@pytest.mark.parametrize("language", sorted(path.stem for path in resource("cues").glob("*.ini")))
def test_every_language_has_the_main_cues(language):
    main = (
        Cue.REQUEST,
        Cue.PROPOSAL,
        Cue.OUTCOME,
        Cue.SUCCESS,
        Cue.CONFIRMATION,
        Cue.CONTRAST,
        Cue.DOUBT,
        Cue.THANKS,
        Cue.SHIFT,
        Cue.REFERENCE,
    )
    assert all(phrases(cue, language) for cue in main)
