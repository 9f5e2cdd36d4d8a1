from pathlib import Path

import pytest
from gguf_files import write_gguf
from model_server import saying
from person import rows

from workbench.control import Control
from workbench.gui.dialogs.map import MapDialog
from workbench.gui.dialogs.models import ModelsDialog
from workbench.gui.dialogs.prompts import PromptsDialog
from workbench.llm.catalogue import installed_models, model_folder
from workbench.llm.scoring import score_prompts
from workbench.llm.servers import saved_servers
from workbench.llm.worker import LocalModel
from workbench.preferences import read_preferences
from workbench.project.location import pair_location


@pytest.fixture
def person(start):
    return start()


def settle(person, dialog):
    person.until(lambda: not dialog.worker.busy)
    return dialog


def test_manager_imports_describes_sets_and_removes(person, project):
    dialog = ModelsDialog(person.window)
    dialog.open()
    assert rows(settle(person, dialog).models)[0][:2] == ["granite-3.3-2b", "not downloaded"]
    assert "Download" in person.buttons() and "Remove…" not in person.buttons()
    dialog.add(project.write("notes.gguf", "text").absolute())
    assert "not a GGUF model" in settle(person, dialog).banner.message.text()
    dialog.add(write_gguf(project.folder / "<b>coder.gguf"))
    assert rows(settle(person, dialog).models)[0] == ["<b>coder", "ready", "1 MB", "Q4_K_M", "32,768", "498 MB"]
    dialog.threads.setValue(3)
    assert read_preferences().threads == 3
    person.click("Try")
    assert "cannot be run" in settle(person, dialog).banner.message.text()
    for choice, left in (("Keep", 1), ("Delete", 0)):
        person.click("Remove…")
        person.click(choice)
        settle(person, dialog)
        assert len(installed_models()) == left


def test_ranking_is_charted_and_scoring_can_be_stopped(person, project, monkeypatch):
    file = write_gguf(project.folder / "coder.gguf")
    monkeypatch.setattr(LocalModel, "score", lambda self, slots, control: [-len(slots[0].lead)])
    ranking = score_prompts(str(file), Control(), count=1)
    dialog = PromptsDialog(person.window, str(file))
    dialog.open()
    assert rows(settle(person, dialog).variants)[0][3] == "Align the two programs line by line"
    assert dialog.chart.ranks == [item.mean_rank for item in ranking]
    dialog.chart.chosen.emit(5)
    assert dialog.variants.currentIndex().row() == dialog.chart.current == 5 and not dialog.chart.grab().isNull()
    person.click("Score", wait=False)
    dialog.worker.cancel()
    assert dialog.banner.message.text() == "Stopped." and "Score" in person.buttons()


def test_map_shows_the_models_confidence(person, project, model_file):
    source = project.write("a.py", "def f(a):\n    return a\n").absolute()
    target = project.write("a.js", "function f(a) {\n  return a;\n}\n").absolute()
    model_folder().mkdir()
    (model_folder() / "small.gguf").symlink_to(model_file)
    dialog = MapDialog(person.window, pair_location(source, target, None), "a.py")
    dialog.open()
    settle(person, dialog).method.setCurrentIndex(dialog.method.findData("model"))
    person.click("Map")
    header, body = rows(settle(person, dialog).pieces)
    assert (header[2], body[:2]) == ("", ["2  return a", "2  return a;"]) and body[2].endswith("%")


def test_a_server_is_connected_used_to_polish_and_forgotten(opened, mock_server):
    javascript = "export function f(a) {\n  const below = a < 3, answer = below;\n  return answer === true;\n}\n"
    person = opened("def f(a):\n    return a < 3\n", javascript)
    mock_server.replies = [saying("```javascript\nfunction f(a) {\n  return a < 3;\n}\n```")]
    manager = ModelsDialog(person.window)
    manager.open()
    settle(person, manager)
    person.click("Connect a server…")
    form = person.dialog
    form.address.setText("nowhere")
    person.click("Connect")
    assert "not the address of a server" in settle(person, form).banner.message.text()
    form.address.setText(mock_server.address)
    person.click("Connect")
    person.until(lambda: rows(manager.models)[0][:2] == ["site", "server"])
    manager.reject()
    person.choose("polish")
    assert person.dialog.model.currentText() == "site"
    person.click("Polish")
    assert (
        "  return a < 3;" in person.page.review.after.editor.toPlainText() and Path("lib.mjs").read_text() == javascript
    )
    person.click("Accept")
    assert Path("lib.mjs").read_text() == "export function f(a) {\n  return a < 3;\n}\n"
    manager = ModelsDialog(person.window)
    manager.open()
    settle(person, manager)
    person.click("Remove…")
    person.click("Forget")
    assert settle(person, manager) and saved_servers() == {}
