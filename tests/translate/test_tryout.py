import tomllib

from helpers import translate

from workbench.paths import RESOURCES


def test_every_example_can_be_translated(project):
    examples = tomllib.loads((RESOURCES / "model_trials.toml").read_text())["example"]
    source = project.write("lib.py", "\n\n".join(example["python"] for example in examples))
    calls = project.write("calls.py", "from lib import *\n" + "\n".join(example["calls"] for example in examples))
    assert (len(examples), translate(source, project.folder / "out.mjs", None, calls).report.verdict) == (10, "same")


def test_real_model_is_measured(project, model_file):
    status, said = project.ask("models", "try", model_file, "--examples", 1)
    assert (status, said["share"], said["examples"][0]["name"]) == (0, 1, "clamp")
    assert said["tokens_per_second"] > 0
