"""The inclusive messages hold all of a conversation between them."""

import pytest
from mailbuilder import graph_of, mail, multipart, quoted

from fqgview.graph.inclusive import inclusive_posts

ASKED = "Could we hold the spring fair in the village hall this year? The gym was far too cold last time."
ANSWER = "The hall is free on the second Saturday of May."
FILE = "Content-Type: application/pdf; name=plan.pdf\n\n%PDF plan"
FIRST = mail(ASKED, id="1@x", date=9)


def reply(body, number=2, parent=1, file=None):
    fields = {"sender": f"P{number} <p{number}@x.org>", "id": f"{number}@x", "parent": f"{parent}@x"}
    if file:
        return multipart("mixed", f"Content-Type: text/plain\n\n{body}", file, date=9 + number, **fields)
    return mail(body, date=9 + number, **fields)


WITH_FILE = multipart("mixed", f"Content-Type: text/plain\n\n{ASKED}", FILE, id="1@x", date=9)
WHOLE = f"{ANSWER}\n\nAda Renner wrote:\n{quoted(ASKED)}"
CASES = {
    "a chain": ([FIRST, reply(WHOLE), reply(f"Good.\n\n{quoted(WHOLE)}", 3, 2)], [3]),
    "a fork": ([FIRST, reply(WHOLE), reply(f"I would rather have the gym.\n\n{quoted(ASKED)}", 3)], [2, 3]),
    "a partial quote": ([FIRST, reply(f"{quoted(ASKED[:60])}\n\n{ANSWER}")], [1, 2]),
    "an altered quote": ([FIRST, reply(WHOLE.replace("village", "town"))], [1, 2]),
    "no quote": ([FIRST, reply(ANSWER)], [1, 2]),
    "a file that is left out": ([WITH_FILE, reply(WHOLE)], [1, 2]),
    "a file that is sent on": ([WITH_FILE, reply(WHOLE, file=FILE)], [2]),
    "another file of that name": (
        [WITH_FILE, reply(WHOLE, file=FILE.replace("PDF plan", "PDF plot"))],
        [1, 2],
    ),
    "a missing original": ([reply(WHOLE)], [2]),
}


@pytest.mark.parametrize("case", CASES)
def test_a_message_is_left_out_only_if_a_later_one_holds_it_whole(case):
    mails, expected = CASES[case]
    graph = graph_of(*mails)
    assert sorted(int(graph.posts[post].message.message_id[0]) for post in inclusive_posts(graph)) == expected
