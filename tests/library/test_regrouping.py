import pytest
from mailbuilder import mail, write

from fqgview.library.library import Library
from fqgview.library.threading.regrouping import Regrouping
from fqgview.library.threading.rethread import regroup

PARENTS = {"a": None, "b": "a", "c": "b", "d": "a", "x": None, "y": "x"}


def letter(name, parent, hour):
    subject = "Coach" if name in "xy" else "Hall"
    return mail(
        name, subject=subject, id=f"{name}@example.org", parent=parent and f"{parent}@example.org", date=hour
    )


@pytest.fixture
def library(tmp_path):
    files = {f"{name}.eml": letter(name, PARENTS[name], hour) for hour, name in enumerate(PARENTS, 1)}
    with Library([write(tmp_path, files)]) as library:
        library.refresh()
        yield library


def groups(library):
    conversations = map(library.conversation, library.search())
    return " ".join(sorted("".join(m.body.strip() for m in c.messages) for c in conversations))


def edit(library, *edits):
    """Each is "+" to join or "-" to split, and the messages."""
    messages = [m for id in library.search() for m in library.conversation(id).messages]
    names = {m.body.strip(): m.key.partition("-")[0] for m in messages}
    return regroup(
        library._db, [Regrouping(e[0] == "+", tuple(names.get(n, n) for n in e[1:])) for e in edits]
    )


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (["+dy"], "abcdxy"),
        (["-bc"], "ad bc xy"),
        (["-bc", "+cx"], "ad bcxy"),
        (["-bc", "+ca"], "abcd xy"),
        (["-c", "-b"], "ad b c xy"),
        (["+ax", "-xy"], "abcd xy"),
        (["+a?", "-?"], "abcd xy"),
    ],
)
def test_the_later_join_or_split_wins_and_all_can_be_undone(library, edits, expected):
    assert edit(library, *edits) and not edit(library, *edits)
    assert groups(library) == expected
    assert edit(library) and groups(library) == "abcd xy"


def test_a_later_reply_follows_its_parent_out_of_the_conversation(library, tmp_path):
    edit(library, "-bc")
    write(tmp_path, {"e.eml": letter("e", "c", 10), "f.eml": letter("f", "d", 11)})
    library.refresh()
    assert groups(library) == "adf bce xy"
