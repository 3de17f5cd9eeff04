from resources import example_files
from sandbox.formats import project
from tests.helpers import CASES, case, load, same, save
from tests.ui.user import pressing, typing
from ui.widgets.dialogs import Button


def test_edit_train_save_and_open_again(sit_down, tmp_path):
    user = sit_down()
    user.enter("2", user.inspector.rows[0].field)
    user.press("S")
    assert user.window.isWindowModified()
    with user.answering(typing(tmp_path / "mine")):
        user.press("Ctrl+S")
    saved = user.state
    assert not user.window.isWindowModified()
    user.press("Ctrl+N")
    assert user.state.network.widths == (2, 1)
    with user.answering(typing(tmp_path / "mine.json")):
        user.press("Ctrl+O")
    assert same(user.state, saved)
    user.press("Ctrl+N")
    user.menu("File", "Open recent", "mine.json")
    assert same(user.state, saved)


def test_saving_takes_in_what_is_half_typed(sit_down, tmp_path):
    user = sit_down(case("xor-relu"), tmp_path / "a.json")
    user.type("7", user.inspector.rows[0].field)
    user.press("Ctrl+S")
    assert load(tmp_path / "a.json").network.blocks[1][0, 0] == 7


def test_unsaved_work_is_asked_about(sit_down, tmp_path):
    user = sit_down(case("xor-learned"), tmp_path / "a.json")
    user.press("S")
    with user.answering(pressing(Button.Cancel)):
        user.press("Ctrl+Q")
    assert user.window.isVisible()
    with user.answering(pressing(Button.Save)):
        user.drop(CASES / "xor-relu.json")
    assert load(tmp_path / "a.json").step == 1
    assert same(user.state, case("xor-relu"))


def test_reopening_the_file_that_is_saved_on_the_way_gives_the_saved_work(sit_down, tmp_path):
    save(case("xor-learned"), path := tmp_path / "a.json")
    user = sit_down(load(path), path)
    user.press("S")
    with user.answering(pressing(Button.Save)):
        user.drop(path)
    assert user.state.step == 1


def test_a_bad_file_or_folder_is_explained_and_the_work_is_untouched(sit_down, tmp_path):
    (bad := tmp_path / "bad.json").write_text(
        (CASES / "xor-relu.json").read_text().replace('"relu"', '"rleu"')
    )
    user, heard = sit_down(path=tmp_path / "gone" / "a.json"), []
    user.press("S")
    before = user.state
    with user.answering(pressing(Button.Ok, heard)):
        user.drop(bad)
    with user.answering(pressing(Button.Ok, heard)):
        user.press("Ctrl+S")
    assert 'bad.json: network.layers[0].activation: unknown activation "rleu"' in heard[0]
    assert "no such folder" in heard[1]
    assert user.state is before
    assert user.window.isWindowModified()


def test_every_example_opens_as_a_copy(sit_down):
    user = sit_down()
    for path in example_files():
        example = project.load(path)
        user.menu("File", "Examples", example.title)
        assert same(user.state, example.state)
        assert user.window.files.path is None
