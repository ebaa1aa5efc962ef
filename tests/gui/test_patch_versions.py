import pytest
from mailbuilder import mail
from patchbuilder import BEN, CY, on, patch, reply, series

TITLE = "pump: wait before the start"
REVIEW = (
    "> +open(valve, slowly);\n\nIs slowly defined here?\n\n> +wait(ten_seconds);\n\nThat is far too long."
)
VERSIONS = [
    patch(f"[PATCH] {TITLE}", "1@x", on(1), lines=["+open(valve, slowly);", "+wait(ten_seconds);"]),
    reply("1@x", REVIEW, subject=f"Re: [PATCH] {TITLE}"),
    patch(
        f"[PATCH v2] {TITLE}",
        "2@x",
        on(3),
        lines=["+open(valve, slowly);", "+wait(one_second);"],
        notes="Changes in v2:\n- Wait less\n- Say why",
    ),
    patch(f"[PATCH v3] {TITLE}", "3@x", on(5)),
    reply("3@x", f"Reviewed-by: {CY}", sender=CY, day=6, subject=f"Re: [PATCH v3] {TITLE}"),
    reply("3@x", "Applied, thanks.", day=7, subject=f"Re: [PATCH v3] {TITLE}"),
]


@pytest.fixture
def text(user):
    user.read(*VERSIONS)
    return user.pane.text.full


def test_the_brief_leads_with_the_latest_state_and_steps_between_versions(user, text):
    assert user.brief(text).split("\n")[:3] == [
        "Patches v3, the latest: applied by Ben Okafor",
        "Versions: v1 · v2 · v3",
        "Reviewed-by: Cy Moss",
    ]
    user.click(text, "v1 ·", in_brief=True)
    assert user.reading.graph.subject == f"[PATCH] {TITLE}"
    assert user.brief(text).startswith("Patches Superseded by v3: applied by Ben Okafor")
    user.press("Alt+Left")
    assert user.reading.graph.subject == f"[PATCH v3] {TITLE}"


def test_a_new_version_shows_its_changelog_and_the_comments_on_the_last(user, text):
    for words in "v2 ·", "Changes in v2", "2 comments on v1":
        user.click(text, words, in_brief=True)
    shown = user.brief(text).replace("\xa0", " ")
    assert "- Wait less\n- Say why" in shown
    assert "Ben Okafor: Is slowly defined here? [quoted lines unchanged]" in shown
    assert "Ben Okafor: That is far too long. [quoted lines changed]" in shown
    user.click(text, "far too long", in_brief=True)
    assert user.selected() == "That is far too long."


def test_an_open_fold_stays_open_while_the_summary_grows(user, text):
    user.click(text, "v2 ·", in_brief=True)
    user.press("S")
    user.click(user.pane.text.summary, "Changes in v2", in_brief=True)
    user.lengthen_fully()
    assert "- Say why" in user.brief(user.pane.text.summary)


def test_the_digest_says_which_versions_are_superseded(user, text):
    user.press("D")
    user.until(lambda: user.brief(user.digest.view).count("Superseded by v3: applied by Ben Okafor") == 2)


def test_a_superseded_version_is_not_waiting_for_an_answer(user, text):
    user.deliver(patch("[PATCH] valve: close softly", "4@x", on(8), file="valve.c"))
    user.press("6")
    user.until(lambda: user.subjects() == ["[PATCH] valve: close softly"])


def test_a_series_that_is_partly_applied_says_which_part(user):
    user.read(*series(5)[:5], reply("v1.0@x", "Applied 1-2, thanks."), reply("v1.3@x", f"Acked-by: {BEN}"))
    assert user.brief(user.pane.text.full).split("\n")[:4] == [
        "Patches Applied: by Ben Okafor (patches 1–2)",
        "Acked-by: Ben Okafor (patch 3)",
        "No reply of their own: 4",
        "Not in this conversation: 5",
    ]


def test_a_discussion_with_a_stray_patch_has_an_ordinary_brief(user):
    report = mail("Why does the pump squeak at night?", sender=CY, subject="Noise", id="r@x", date=on(1))
    others = (reply("r@x", f"Mine began to squeak on day {day}.", day=day) for day in range(3, 7))
    user.read(
        report, patch("[PATCH] oil", "p@x", on(2), parent="r@x"), reply("p@x", f"Acked-by: {BEN}"), *others
    )
    assert user.brief(user.pane.text.full).startswith("Asked Cy Moss: Why does the pump squeak")
