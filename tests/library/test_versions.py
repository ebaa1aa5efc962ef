import pytest
from mailbuilder import mail, write
from patchbuilder import CY, on, patch, series

from fqgview.library.library import Library

FIRST = patch("[PATCH] pump: oil the front bearing", "first@x", on(1), notes="change-id: 20250301-oil-1a2b")


def superseded(folder, *mails):
    write(folder, {f"{number}.eml": data for number, data in enumerate(mails)})
    with Library([folder]) as library:
        library.refresh()
        return sorted(row.subject for row in library.rows(library.search("is:superseded")))


@pytest.mark.parametrize(
    ("subject", "more"),
    [
        ("[PATCH v2] pump: oil the front bearing", {}),
        ("[PATCHv3 pumps-next] Pump: oil the front bearing.", {"file": "moved.c"}),
        ("[RESEND PATCH] pump: oil the front bearing", {}),
        ("[PATCH] [v2] pump: grease the front bearing", {}),
        ("[PATCH v2] pump: stop the squeak", {}),
        ("[PATCH v2] pump: oil the front bearing", {"sender": "Ada Renner <ada@work.example>"}),
        ("[PATCH v2] silence", {"file": "other.c", "notes": "change-id: 20250301-oil-1a2b"}),
        ("[PATCH v2] silence", {"notes": "v1: https://lore.example.org/r/first%40x/"}),
        (
            "[PATCH v2] pump: oil the bearing",
            {"sender": CY, "notes": "v1: https://example.org/all/first@x/T/"},
        ),
    ],
)
def test_a_later_version_supersedes(tmp_path, subject, more):
    found = superseded(tmp_path, FIRST, patch(subject, "second@x", on(5), **more))
    assert found == ["[PATCH] pump: oil the front bearing"]


@pytest.mark.parametrize(
    ("subject", "more"),
    [
        ("[PATCH] pump: oil the rear bearing", {}),
        ("[PATCH v2] fan: oil the front bearing", {"file": "fan.c"}),
        ("[PATCH v2] pump: oil the front bearing", {"sender": CY}),
        ("[PATCH 6.12] pump: oil the front bearing", {}),
        (
            "[PATCH v2] valve: close softly",
            {"file": "valve.c", "notes": "Needs https://example.org/r/first@x"},
        ),
        ("Re: [PATCH v2] pump: oil the front bearing", {}),
    ],
)
def test_other_work_does_not(tmp_path, subject, more):
    assert superseded(tmp_path, FIRST, patch(subject, "second@x", on(5), **more)) == []


def test_each_of_two_similar_patches_has_its_own_versions(tmp_path):
    rear = patch("[PATCH] pump: oil the rear bearing", "rear@x", on(2))
    again = patch("[PATCH v2] pump: oil the front bearing", "again@x", on(3))
    assert superseded(tmp_path, FIRST, rear, again) == ["[PATCH] pump: oil the front bearing"]


def test_one_patch_that_is_split_off_leaves_its_series_alive(tmp_path):
    alone = patch("[PATCH v2] pump: mend part 2", "alone@x", on(5), file="2.c")
    assert superseded(tmp_path, *series(4), alone) == []


def test_a_conversation_that_holds_the_latest_version_is_not_superseded(tmp_path):
    second = patch("[PATCH v2] pump: oil the front bearing", "second@x", on(5), parent="first@x")
    assert superseded(tmp_path, FIRST, second) == []


def test_a_discussion_is_not_superseded_by_a_new_version_of_its_stray_patch(tmp_path):
    report = mail("The pump squeaks at night.", sender=CY, subject="Noise", id="r@x", date=on(1))
    stray = patch("[PATCH] oil the pump", "p@x", on(2), parent="r@x")
    assert superseded(tmp_path, report, stray, patch("[PATCH v2] oil the pump", "q@x", on(3))) == []


def test_versions_follow_the_mail_as_it_comes_and_goes(tmp_path):
    first, second, third = (series(2, version=number, day=number) for number in (1, 2, 3))
    titles = [f"[PATCH v{number} 0/2] quieter pumps" for number in (1, 2)]
    assert superseded(tmp_path, *second) == []
    assert superseded(tmp_path, *second, *first) == titles[:1]
    assert superseded(tmp_path, *second, *first, *third) == titles
    for number in 6, 7, 8:
        (tmp_path / f"{number}.eml").unlink()
    assert superseded(tmp_path) == titles[:1]
