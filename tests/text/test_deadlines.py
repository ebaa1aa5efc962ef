from datetime import date

import pytest

from fqgview.text.deadlines import find_deadline

WEDNESDAY = date(2025, 3, 5)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Can you sign it by Friday?", "2025-03-07"),
        ("PLEASE ANSWER BY\nMONDAY MORNING", "2025-03-10"),
        ("Send it by 5 p.m. tomorrow.", "2025-03-06"),
        ("Reply no later than noon on Thursday, March 13th, 2025.", "2025-03-13"),
        ("It is due on 2 April.", "2025-04-02"),
        ("The deadline is 2025-06-30.", "2025-06-30"),
        ("Book before Sept. 1, please.", "2025-09-01"),
        ("Tell me by the 3rd.", "2025-04-03"),
        ("Pay by 3/28.", "2025-03-28"),
        ("Pay by 28/3/25.", "2025-03-28"),
        ("Let me know by EOD.", "2025-03-05"),
        ("Finish by the end of the week.", "2025-03-07"),
        ("Finish by the end of next month.", "2025-04-30"),
        ("Please call tomorrow.", "2025-03-06"),
    ],
)
def test_a_deadline_counts_from_the_day_it_was_sent(text, day):
    assert find_deadline(text, WEDNESDAY).day == date.fromisoformat(day)


def test_january_named_in_december_is_next_years():
    assert find_deadline("Answer by Jan 5.", date(2025, 12, 20)).day == date(2026, 1, 5)


@pytest.mark.parametrize("words", ["by 3/4", "by next Friday", "by 30 February"])
def test_an_unclear_day_is_given_only_in_its_own_words(words):
    assert find_deadline(f"Please answer {words}.", WEDNESDAY) == (words, None)


@pytest.mark.parametrize(
    "text",
    [
        "Please divide it by 12.",
        "Was it written by May Holt?",
        "Sort it by the 2nd column.",
        "Can you read it before Friday's minutes are lost?",
        "Send your edits and I will post it today.",
        "Add what Ben mentioned at the meeting today.",
    ],
)
def test_other_numbers_and_days_are_no_deadline(text):
    assert find_deadline(text, WEDNESDAY) is None
