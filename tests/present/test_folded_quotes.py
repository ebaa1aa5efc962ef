"""What a folded quote shows, and how a message's closing is folded."""

import pytest
from mailbuilder import graph_of, mail

from fqgview.present.pages.rows import FOLDS
from fqgview.present.pages.thread import thread_cards

OPTIONS = """We could move the whole rehearsal to the library, which has room on Tuesdays.
We could also stay in the hall and simply pay the higher rent from the reserve.

Best wishes,
Ada
"""
PATCH = """Free the buffer when the read fails, so that nothing is leaked.

diff --git a/read.c b/read.c
--- a/read.c
+++ b/read.c
@@ -1,4 +1,6 @@
 int read_all(char *name)
 {
 \tint size = measure(name);
+\tchar *buffer = malloc(size);
+\tfill(buffer, size, name);
 \treturn finish(buffer);
 }
"""


def quoted(text):
    return "On Monday, Ada Renner wrote:\n" + "".join(f"> {line}\n" for line in text.splitlines())


def folds(original, reply):
    graph = graph_of(
        mail(original, id="a", date=1), mail(reply, sender="Ben Okafor <ben@example.org>", parent="a", date=2)
    )
    return [row.note for row in thread_cards(graph)[1] if row.style in FOLDS]


@pytest.mark.parametrize("lines", [2, 5], ids=["trimmed", "with the sign-off"])
def test_a_quote_shows_its_last_words(lines):
    reply = quoted("\n".join(OPTIONS.splitlines()[:lines])) + "\nThis would be the easiest option."
    assert folds(OPTIONS, reply) == [f"… {OPTIONS.splitlines()[1]}"]


def test_it_shows_only_what_was_quoted_of_a_sentence():
    reply = "> stay in the hall and simply pay the higher rent\n\nThis would be the easiest option."
    assert folds(OPTIONS, reply) == ["stay in the hall and simply pay the higher rent"]


def test_a_review_comment_stands_under_the_lines_that_it_is_about():
    (note,) = folds(PATCH, quoted(PATCH.partition("+\tfill")[0]) + "\nThis can return NULL, so please check.")
    assert note.endswith("char *buffer = malloc(size);") and "diff --git" not in note and "\n" in note


def test_a_quote_under_its_answer_shows_its_first_words_and_the_closing_is_one_fold():
    footer = (
        "_" * 47 + "\nChoir mailing list\nchoir@example.org\nhttps://example.org/mailman/listinfo/choir\n"
    )
    closing, quote = folds(OPTIONS, f"Both are fine with me.\n\nThanks,\nBen\n\n{quoted(OPTIONS)}\n{footer}")
    assert closing.startswith("Thanks, Ben") and "footer" in closing
    assert quote.startswith("We could move the whole rehearsal")
