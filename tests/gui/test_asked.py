"""Asked of me in the window: its digest, requests that are done, and the user's other addresses."""

import pytest
from mailbuilder import mail
from springfair import BEN, CLEO

from fqgview.present import timeline

ME, OLD_ADDRESS = "ada.renner@example.org", "arenner@old.example"
NEWS = " ".join(
    f"The glaze on shelf {number} came out of the kiln with a fine sheen." for number in range(30)
)


def request(subject, body, hour, to=ME, sender=BEN, **more):
    return mail(
        body, sender=sender, subject=subject, id=f"{hour}@example.org", date=hour, headers={"To": to}, **more
    )


@pytest.fixture
def asked(user):
    user.read(
        request("Cones", "Could you please order more cones?", 8),
        request("Re: Cones", "Could you also fetch the gloves from the shed?", 9, parent="8@example.org"),
        request("Firing", f"{NEWS} We could fire again on Monday. Let me know.", 10, sender=CLEO),
        request("Keys", "Can you please bring the keys to the hall?", 11, to=OLD_ADDRESS),
    )
    user.press("4")
    shows(user, "We could fire again on Monday. Let me know.", "gloves")
    return user


def shows(user, *passages):
    def is_so():
        shown = [user.list.model.preview(row) for row in user.listed()]
        return len(shown) == len(passages) and all(map(str.__contains__, shown, passages))

    user.until(is_so)


def test_one_request_is_marked_done_and_the_next_takes_its_place(asked):
    asked.list.view.go_to(1)
    asked.choose("done")
    shows(asked, "Monday", "order more cones")
    asked.choose("done")
    shows(asked, "Monday")
    asked.press("Ctrl+Z")
    shows(asked, "Monday", "order more cones")


def test_the_digest_holds_each_request_at_its_shortest(asked):
    asked.press("D")
    asked.digest.slider.slider.setValue(0)
    view = asked.digest.view
    asked.until(lambda: "gloves" in " ".join(row.text for row in view.rows))
    assert "fire again on Monday. Let me know." in " ".join(row.text for row in view.rows)


@pytest.mark.parametrize(("answer", "gained"), [("yes", ["keys"]), ("no", [])])
def test_a_likely_address_is_offered_once(asked, answer, gained):
    offer = asked.list.people.offer
    asked.until(offer.isVisible)
    assert OLD_ADDRESS in offer.question.text()
    asked.push(getattr(offer, answer))
    shows(asked, *gained, "Monday", "gloves")
    asked.until(lambda: asked.workers.previewer.idle)
    assert offer.isHidden()


def test_a_long_chronology_has_pages_and_takes_in_a_delivery(asked, monkeypatch):
    monkeypatch.setattr(timeline, "PAGE", 3)
    asked.press("1")
    asked.search("after:1990")
    asked.press("H")
    page = asked.chronology
    asked.until(lambda: page.is_complete and page.pages.isVisible())
    assert "cones" in asked.words(page.view) and "keys" not in asked.words(page.view)
    page.pages.setFocus()
    asked.press("Down")
    asked.deliver(request("Clay", "The clay has arrived.", 12))
    asked.until(lambda: "clay has arrived" in asked.words(page.view))
    assert "keys" in asked.words(page.view) and page.overview.text().startswith("5 messages")
