import json
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from cotscope.run.lock import file_lock
from cotscope.store.probe_results import probe_results
from cotscope.training.folder import LOCK, Training, begin
from cotscope.training.recipe import METHODS, PRESETS

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="training needs the extra [probe]")
SMALL = ("train", "--size", "3x1", "--width", "8")


def rows(ran):
    assert ran.returncode == 0, ran.stderr
    return [json.loads(line) for line in ran.stdout.splitlines()]


def test_a_small_model_learns_the_units(trained):
    first, *_, last = json.loads((trained / "evaluations.json").read_text())
    assert (first["split"], last["split"], last["step"]) == ("validation", "test", 300)
    assert first["digit_accuracy"][0] < 0.5 < 0.9 < last["digit_accuracy"][0]


@needs_torch
def test_all_three_are_trained_compared_and_stored(cli, store):
    printed = rows(cli(*SMALL, "--steps", "4", "--json", "--figure", "curves.png"))
    assert [(row["method"], row["step"]) for row in printed] == [
        (method, step) for step in (1, 2, 3, 4) for method in ("sft", "icot", "running-sum")
    ]
    assert Path("curves.png").stat().st_size and Path("trained/icot/model.safetensors").exists()
    assert "already holds a training" in cli(*SMALL).stderr
    assert "other settings" in cli("train", "--resume", "--steps", "9").stderr
    assert "products right" in cli("train", "--resume").stdout
    (stored,) = probe_results(store)
    assert (stored.number, list(stored.measurement.rows)) == (1, printed)
    assert [panel.title for panel in stored.measurement.panels] == ["sft", "icot", "running-sum"]


@needs_torch
def test_a_resumed_training_ends_as_an_unbroken_one(cli, monkeypatch):
    from cotscope.training import learner, loop, schedule

    monkeypatch.setattr(loop, "_STEPS_A_DRAW", 5)
    command, learn, steps = (*SMALL, "--method", "icot", "--steps", "12", "--json"), learner.Learner.learn, []
    whole = rows(cli(*command, "-o", "whole"))

    def interrupted(self, problems, step):
        steps.append(step)
        if steps == [*range(9)]:
            raise KeyboardInterrupt
        learn(self, problems, step)

    monkeypatch.setattr(loop, "_NARROW_STRETCH", -1)
    monkeypatch.setattr(schedule, "seconds_left", lambda *_: 0)
    monkeypatch.setattr(learner.Learner, "learn", interrupted)
    broken = cli(*command, "-o", "broken", "--db", "my own.db")
    assert broken.returncode == 130 and "--resume -o broken --db 'my own.db'" in broken.stderr
    assert rows(cli("train", "--resume", "-o", "broken", "--json")) == whole
    assert steps == [*range(9), *range(8, 12)]
    assert Path("broken/model.safetensors").read_bytes() == Path("whole/model.safetensors").read_bytes()


@needs_torch
def test_workers_train_the_same_models_as_one_process(cli, monkeypatch):
    from cotscope.training import schedule

    command = (*SMALL, "--steps", "6", "--json")
    alone = rows(cli(*command, "-o", "alone"))
    monkeypatch.setattr(schedule, "_WORTH_WORKERS", 0)
    monkeypatch.setattr(schedule, "usable_cores", lambda: 2)
    shared = cli(*command, "-o", "shared")
    assert "On 2 cores" in shared.stderr and rows(shared) == alone
    for model in (f"{method}/model.safetensors" for method in ("sft", "icot", "running-sum")):
        assert Path("shared", model).read_bytes() == Path("alone", model).read_bytes()


@needs_torch
def test_a_worker_saves_its_model_in_silence(tmp_path, capsys):
    import transformers

    from cotscope.training.network import new_network, save_network

    transformers.logging.enable_progress_bar()
    save_network(new_network(PRESETS["laptop"]), tmp_path)
    assert capsys.readouterr().err == ""


@needs_torch
def test_a_folder_in_use_or_damaged_is_refused(cli):
    rows(cli(*SMALL, "--steps", "1", "--method", "sft", "--json"))
    with file_lock(Path("trained", LOCK), Path("trained"), AssertionError()):
        assert "Another process is training" in cli("train", "--resume").stderr
    for name in ("evaluations.json", "checkpoint.pt"):
        Path("trained", name).write_text("[{")
        assert f"{name} is damaged" in cli("train", "--resume").stderr
        Path("trained", name).unlink()
    assert "products right" in cli("train", "--resume").stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--size", "1"), "together at least 4"),
        (("--size", "12"), "such as 4 or 3x2"),
        (("--method", "icto"), "Did you mean 'icot'"),
        (("--width", "10"), "multiple of 4"),
        (("--resume",), "no training to resume"),
        (("-o", "."), "not an empty folder"),
    ],
)
def test_refusals(cli, arguments, complaint):
    ran = cli("train", *arguments)
    assert ran.returncode in (1, 2) and complaint in ran.stderr


@pytest.mark.parametrize("probe", ["running-sums", "attribution", "attention-tree", "fourier", "minkowski"])
def test_probes_set_models_side_by_side(cli, store, trained, probe):
    Path("twin").symlink_to(trained)
    ran = cli(
        "probe", probe, "--model", f"local/{trained}", "--model", "local/twin", "-n", "60", "-o", "f.svg"
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.count("Shows:") == 2 and max(map(len, ran.stdout.splitlines())) <= 80
    first, second = (result.measurement for result in probe_results(store))
    assert first == second and first.panels and Path("f.svg").stat().st_size


def test_a_probe_refuses_the_other_kind_of_model(cli, trained):
    assert "`cotscope train` made" in cli("probe", "fourier", "--model", "local/other").stderr
    (result,) = rows(cli("trace", "--task", "multiply", "--model", f"local/{trained}", "--json"))
    for probe in (
        ("collapse", "--model", f"local/{trained}"),
        ("tokens", result["id"]),
        ("trace", result["id"]),
    ):
        assert "needs a chat model" in cli("probe", *probe).stderr


def test_no_trace_is_labelled_with_a_mode_that_the_model_never_saw(cli, trained):
    ran = cli("trace", "--task", "multiply", "--mode", "cot", "--model", f"local/{trained}")
    assert ran.returncode == 2 and "Give --mode direct" in ran.stderr


@pytest.mark.parametrize("command", [("probe", "fourier"), ("trace", "--task", "multiply")])
def test_what_is_no_model_is_explained(cli, trained, command):
    Path("all").mkdir()
    begin(Path("all"), Training(PRESETS["laptop"], METHODS))
    assert "is unfinished" in cli(*command, "--model", "local/all").stderr
    shutil.copytree(trained, "all/icot")
    assert "Give --model local/all/icot." in cli(*command, "--model", "local/all").stderr
    Path("all/icot/model.safetensors").write_text("cut short")
    ran = cli(*command, "--model", "local/all/icot")
    assert ran.returncode == 1 and "deserializing header" in ran.stderr


def test_a_trained_model_is_traced_like_any_other(cli, store, trained):
    import transformers

    results = rows(cli("trace", "--task", "multiply", "--model", f"local/{trained}", "-n", "8", "--json"))
    assert [result["mode"] for result in results] == ["direct"] * 8
    generate = transformers.pipeline("text-generation", model=str(trained), do_sample=False, max_new_tokens=4)
    for result in results:
        first, second = store.get(result["id"]).problem.operands
        (written,) = generate(f"{first[::-1]}*{second}=", return_full_text=False)
        assert result["answer"] == str(int(written["generated_text"][::-1]))
        assert result["expected"] == str(int(first) * int(second))
    for size in ("4", "1", "1..3"):
        refused = cli("sweep", "--task", "multiply", "--size", size, "--model", f"local/{trained}")
        assert refused.returncode == 2 and "--size 3x1" in refused.stderr


def test_an_export_of_one_model_holds_its_probes(cli, trained):
    Path("twin").symlink_to(trained)
    for model in (f"local/{trained}", "local/twin"):
        rows(cli("trace", "--task", "multiply", "--model", model, "--json"))
        rows(cli("probe", "attention-tree", "--model", model, "-n", "20", "--json"))
    (line,) = rows(cli("export", "--model", "local/twin"))
    (probe,) = line["cotscope"]["probes"]
    assert probe["model"] == "local/twin"
    probe["presentation"]["panels"][0]["values"] = []
    Path("bad.jsonl").write_text(json.dumps(line))
    ran = cli("import", "bad.jsonl", "--db", "other.db")
    assert ran.returncode == 1 and "probe" in ran.stderr
