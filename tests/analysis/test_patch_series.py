import pytest
from mailbuilder import graph_of, mail
from patchbuilder import ADA, BEN, CY, on, patch, reply, series

from fqgview.analysis.analyse import analyse
from fqgview.analysis.model import Status
from fqgview.analysis.patches.changes import changelog, comments_on
from fqgview.analysis.patches.series import find_series

ALL = [1, 2, 3, 4, 5]


def applied(*replies):
    found = find_series(graph_of(*series(5), *replies))
    return [each.number for each in found.latest.patches if each.applied]


@pytest.mark.parametrize(
    "text",
    [
        "Applied, thanks.",
        "Applied and pushed!",
        "Thanks, queued for the next release.",
        "Why so slow? I have merged it anyway.",
        "Looks good to me, applied.",
        "Applied to\n\n  https://git.example.org/pumps.git for-next\n\nThanks!",
        "Applied for 6.12, but I fixed a typo in the title.",
        "Reviewed and pushed to pumps-next.",
        "I fixed the typo and applied it.",
        "I've now queued this up.",
        "Added to my for-next branch.",
        "This patch was applied to pumps/pumps.git (main)\nby Ben Okafor <ben@example.org>:",
        "Committed as 1a2b3c4d5e.",
        "Applied with the tag from Cy.",
    ],
)
def test_a_reply_to_a_patch_applies_that_patch(text):
    assert applied(reply("v1.2@x", text)) == [2]


@pytest.mark.parametrize(
    "text",
    [
        "This cannot be applied to my tree.",
        "Has this been applied?",
        "I will apply this once Cy has tested it.",
        "If nobody objects, applied to next.",
        "The voltage applied to the motor is too high.",
        "The mask, applied to each value, hides the sign.",
        "This is applied to all children.",
        "The lock is taken and dropped.",
        "I applied this patch and tested it on my pump.",
        "I applied this to linux-next. It works for me.",
        f"I applied it.\n\nTested-by: {BEN}",
        "Applied on top of the last release, it breaks the build.",
        "I have added it to the list of patches to get accepted for the pump branch.",
        "I applied it but the build fails.",
        "I applied the following change to make it build.",
        "With this patch applied, the pump is silent.",
        "A similar fix was merged last week.",
        "This has already been applied to the pump tree.",
        "I see that it was applied to the pump tree.",
        "I pushed this to a separate branch for the robots.",
        "The fixes were applied to the driver tree.",
        "Yes, I pushed.",
        "Applied v2 instead, thanks.",
        "Applied two of them.",
        "> Applied, thanks.\n\nWhere to?",
    ],
)
def test_other_talk_applies_nothing(text):
    assert applied(reply("v1.2@x", text)) == []


@pytest.mark.parametrize(
    ("answered", "text", "numbers"),
    [
        (0, "Applied, thanks.", ALL),
        (1, "Series applied to pumps-next.", ALL),
        (5, "Applied all 5 patches, thanks.", ALL),
        (3, "I've applied all the patches until here.", [1, 2, 3]),
        (3, "Applied up to and including this one.", [1, 2, 3]),
        (0, "Applied patches up to 4, thanks.", [1, 2, 3, 4]),
        (0, "Applied (1-3) to `pumps-next` -- thanks everyone!", [1, 2, 3]),
        (0, "Patches 1, 2 and 4 applied to for-6.12.", [1, 2, 4]),
        (0, "Applied patches 2 through 4 for v6.12.", [2, 3, 4]),
        (0, "Applied 1 to 3, thanks.", [1, 2, 3]),
        (0, "Applied 2/5 and 4/5.", [2, 4]),
        (0, "Applied to 5.4/pump-fixes, thanks.", ALL),
        (0, "I've picked up the first two patches, thanks!", [1, 2]),
        (0, "The second patch was applied to the pump tree.", [2]),
        (0, "Applied all except patch 3.", [1, 2, 4, 5]),
        (0, "Applied all but the last one.", [1, 2, 3, 4]),
        (0, "Applied, except for the valve changes.", []),
        (0, "Applied to next, thanks. I skipped patch 5, which needs more work.", [1, 2, 3, 4]),
        (0, "Applied the pump patches, thanks.", []),
        (0, "Applied the rest.", []),
        (0, "Both applied.", []),
        (0, "Applied, thanks!\n\n[1/1] pump: mend part 4\n      commit: 1a2b3c4d5e", [4]),
        (0, "Applied, thanks!\n\n[1/5] pump: mend the first part\n      commit: 1a2b3c4d5e", [1]),
        (
            0,
            "This series was applied to pumps.git (main)\nby Ben:\n\n  - [v1,1/5] pump: mend part 1\n"
            "    (no matching commit)\n  - [v1,2/5] pump: mend part 2\n    https://git.example.org/c/1a2b",
            [2],
        ),
    ],
)
def test_a_statement_holds_for_the_range_that_it_names(answered, text, numbers):
    assert applied(reply(f"v1.{answered}@x", text)) == numbers


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Two of the fixes have already been merged in the driver tree.", False),
        ("I found two bugs on the way. I have merged the fixes into the driver tree.", False),
        ("I found two bugs on the way, and wrote fixes. I pushed them to the driver tree.", False),
        ("Applied, thanks.", False),  # The reviewer's suggestion.
        ("Applied to v2, thanks.", False),
        ("Applied to my tree, and it will be in v2.", False),
        ("I have pushed the series to my branch for you to try.", False),
        ("This was applied to the pump tree.", False),
        ("Applied to pumps-next, thanks everyone!", True),
        ("Pushed.", True),
    ],
)
def test_an_author_must_be_seen_to_be_the_maintainer(text, counts):
    assert applied(reply("v1.0@x", text, sender=ADA)) == (ALL if counts else [])


def test_a_bot_announces_a_commit_and_its_copy_of_the_diff_is_no_version():
    said = "The following commit has been merged into the core branch of tip:"
    bot = patch(
        "[tip: core] pump: mend part 2", "b@x", on(3), text=said, parent="v1.2@x", sender="bot <b@x.org>"
    )
    assert applied(bot) == [2]


def test_only_who_applied_a_patch_can_drop_it():
    taken = reply("v1.0@x", "Applied, thanks.", id="a@x")
    assert applied(taken, reply("v1.4@x", "It breaks the build, so I dropped it.", day=3)) == [1, 2, 3, 5]
    assert applied(taken, reply("v1.4@x", "Dropped.", sender=CY, day=3)) == ALL


def test_applying_a_change_from_the_discussion_does_not_apply_the_patch():
    other = patch("Re: [PATCH v1 2/5] pump", "o@x", on(2), parent="v1.2@x", sender=CY)
    assert applied(other, reply("o@x", "Applied this, thanks.", day=3)) == []


def test_a_series_ends_when_all_of_its_latest_version_is_applied():
    def ending(*mails):
        graph = graph_of(*series(2), *mails)
        found = find_series(graph).ending
        return found and graph.sentences[found].text

    first = reply("v1.1@x", "Applied, thanks.")
    assert ending(first) is None
    assert ending(first, reply("v1.2@x", "Queued too.", day=3)) == "Queued too."
    again = patch("[PATCH v2 2/2] pump: mend part 2", "n@x", on(4), parent="v1.2@x")
    assert ending(reply("v1.0@x", "Applied."), again) is None
    assert ending(first, again, reply("n@x", "Applied now.", day=5)) == "Applied now."


@pytest.mark.parametrize(
    ("present", "answered", "ends"), [([0], 0, True), ([2], 2, True), ([0, 2], 0, True), ([0, 2], 2, False)]
)
def test_a_series_of_which_only_a_part_is_here(present, answered, ends):
    graph = graph_of(*(series(5)[number] for number in present), reply(f"v1.{answered}@x", "Applied."))
    assert (find_series(graph).ending is not None) == ends


def test_an_applied_series_is_settled_and_an_acked_one_is_not():
    def status(text):
        return analyse(graph_of(*series(2), reply("v1.0@x", text))).status

    assert (status("Series applied."), status(f"Acked-by: {BEN}")) == (Status.SETTLED, Status.UNSETTLED)


def test_a_series_is_about_its_cover_letter_however_short():
    review = reply("v1.2@x", "This fails to build with my valve driver, can you rebase it?")
    assert analyse(graph_of(*series(2), review)).understanding.asks[0] == 0


def test_trailers_are_collected_with_their_givers():
    graph = graph_of(
        *series(1)[:1],
        patch("[PATCH v1 1/1] oil", "p@x", on(1, 1), parent="v1.0@x", text=f"Oil it.\n\nAcked-by: {CY}"),
        reply("v1.0@x", f"For the series:\n\nReviewed-by: {BEN}"),
        reply("p@x", "tested-by: Ben Okafor\n<ben@work.example> # on two pumps", id="t@x"),
        reply("t@x", f"> Acked-by: {ADA}\n\nYou could add\n\nReviewed-by: {CY}\n\nif Cy agrees.", day=3),
    )
    (only,) = find_series(graph).latest.patches
    assert {(trailer.kind, trailer.giver.address) for trailer in only.trailers} == {
        ("Acked-by", "cy@example.org"),
        ("Reviewed-by", "ben@example.org"),
        ("Tested-by", "ben@work.example"),
    }


def test_a_patch_in_a_discussion_is_stray():
    report = mail("The pump squeaks at night.", sender=CY, subject="Noise", id="r@x", date=on(1))
    assert find_series(graph_of(report)) is None
    assert find_series(graph_of(report, patch("[PATCH] oil the pump", "p@x", on(2), parent="r@x"))).is_stray


def test_versions_in_one_thread_are_told_apart_from_other_patches():
    later = [
        each.replace(b"Message-ID: <v2.0", b"In-Reply-To: <v1.0@x>\nMessage-ID: <v2.0")
        for each in series(3, version=2, day=3)
    ]
    other = patch("[PATCH] valve: close softly", "o@x", on(4), parent="v2.1@x", sender=CY, file="valve.c")
    found = find_series(graph_of(*series(2), *later, other))
    assert [(v.number, [each.number for each in v.patches]) for v in found.versions] == [
        (1, [1, 2]),
        (2, [1, 2, 3]),
    ]


@pytest.mark.parametrize(
    "notes",
    [
        "Changes in v3:\n- Use less oil\n\n- Reword\n\nChanges in v2:\n- Old news",
        "Changes since v1:\n- Old news\nChanges since v2:\n- Use less oil\n- Reword\n\nPlease review.",
        "v1 -> v2: Old news\nv2 -> v3:\n- Use less oil\n- Reword",
        "Changelog:\nV3:\n- Use less oil\n- Reword\nV2: Old news",
        "Changes from v2 to v3:\n\n- Use less oil\n- Reword",
    ],
)
def test_the_changelog_is_that_of_this_version(notes):
    graph = graph_of(patch("[PATCH v3] oil the pump", "p@x", on(1), notes=notes))
    assert changelog(graph, find_series(graph).latest) == "- Use less oil\n- Reword"


OLD = ["+open(valve, slowly);", "+wait(ten_seconds);", "+  start(pump, gently);", "+log(all, done);"]
REVIEW = """On Saturday, Ada wrote:
> +open(valve, slowly);

Is slowly defined here?

> +wait(ten_seconds);

That is far too long.

[...]
> + start(pump,
> gently);

Indent with a tab, please."""


def comments(new_mails):
    answer = reply("r@x", "> That is far too long.\n\nI agree with Ben on this.", sender=CY, day=3)
    general = reply("p@x", "Please say why in the title.", sender=CY)
    old = graph_of(
        patch("[PATCH] start", "p@x", on(1), lines=OLD), reply("p@x", REVIEW, id="r@x"), general, answer
    )
    new = graph_of(*new_mails)
    found = comments_on(old, find_series(old).latest, [""] * len(old.sentences), new, find_series(new).latest)
    return {comment.remark.text: comment.has_changed for comment in found}


def test_each_comment_says_whether_its_lines_have_changed():
    lines = [OLD[0], "+wait(one_second);", "+\tstart(pump, gently);", OLD[3]]
    assert comments([patch("[PATCH v2] start", "q@x", on(5), lines=lines)]) == {
        "Is slowly defined here?": False,
        "That is far too long.": True,
        "Indent with a tab, please.": True,
        "Please say why in the title.": None,
    }


def test_lines_that_may_be_in_a_missing_patch_have_not_changed_for_all_we_know():
    assert set(comments(series(2, version=2)[:2]).values()) == {None}


def test_a_series_asks_what_its_cover_letter_says_though_a_reviewer_quotes_older_mail():
    older = "On 1 Jan 2024, Cy Moss <cy@example.org> wrote:\n> How can we stop the old pumps leaking?"
    graph = graph_of(*series(2), reply("v1.1@x", f"{older}\n\nThat was asked long ago.", id="r@x"))
    assert graph.posts[0].recovered
    assert graph.sentences[analyse(graph).understanding.asks[0]].text == "These make the pumps quieter."
