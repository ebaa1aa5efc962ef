from mailbuilder import mail


def test_mail_behind_a_link_that_is_made_later_is_noticed(user, tmp_path):
    user.deliver(mail("One.", subject="First", date=9))
    user.start(user.folder).until(lambda: user.indexing.watcher.is_complete and user.subjects() == ["First"])
    user.deliver(mail("Two.", subject="Second", date=10), into="../elsewhere")
    (user.folder / "Linked").symlink_to(tmp_path / "elsewhere")
    user.until(lambda: "Second" in user.subjects() and not user.indexing.running)
    user.deliver(mail("Three.", subject="Third", date=11), into="../elsewhere")
    user.until(lambda: user.subjects() == ["Third", "Second", "First"])


def test_a_new_folder_is_watched_too_and_thunderbirds_lock_forces_no_polling(user):
    user.deliver(mail("One.", subject="First", date=9))
    (user.folder / "lock").symlink_to("127.0.1.1:+4242")
    user.start(user.folder).until(lambda: user.indexing.watcher.is_complete and user.subjects() == ["First"])
    (user.folder / "Club").mkdir()
    user.deliver(mail("Two.", subject="Second", date=10), into="Club/Inbox")
    user.until(lambda: "Second" in user.subjects() and user.indexing.watcher.is_complete)
    user.deliver(mail("Three.", subject="Third", date=11), into="Club/Inbox")
    user.until(lambda: user.subjects() == ["Third", "Second", "First"])
