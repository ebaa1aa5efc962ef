from fqgview.present.folders import folder_tree


def test_folders_nest_and_archives_stand_in_date_order():
    archives = ["2019-December", "2020-February", "2020-April", "2020-October"]
    (root,) = folder_tree(f"list/{name}" for name in sorted(archives))
    assert [child.path for child in root.children] == [f"list/{name}" for name in archives]


def test_numbers_count_by_value_and_case_does_not():
    names = ["archive 9", "Archive 10", "inbox", "Sent", "sent-dec-2019", "sent-apr-2020"]
    assert [node.name for node in folder_tree(sorted(names))] == names
