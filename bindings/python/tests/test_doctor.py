"""`tapsight doctor`."""

import json
import shutil
import subprocess

import tapsight as ts


def doctor(folder, *words, **variables):
    env = {"PATH": str(folder), "HOME": str(folder), "HF_HOME": str(folder / "hub")} | variables
    return subprocess.run([shutil.which("tapsight"), "doctor", *words], cwd=folder, env=env, capture_output=True)


def test_a_bare_machine_is_told_how_to_get_each_thing(tmp_path):
    run = doctor(tmp_path, "--json")
    checks = {check["name"]: check for check in json.loads(run.stdout)["checks"]}
    assert run.returncode == 0 and not list(tmp_path.iterdir())
    assert {checks[name]["state"] for name in ("OCR model", "DINOv2 model", "adb", "desktop")} == {"missing"}
    assert all(check["advice"] for check in checks.values() if check["state"] != "ok")
    assert "tapsight models fetch ocr" in checks["OCR model"]["advice"]
    assert [check["name"] for check in ts.doctor()] == list(checks)


def test_a_wrong_setting_fails_and_no_key_is_shown(tmp_path):
    (tmp_path / "adb").touch()
    keys = dict.fromkeys(["OPENAI_API_KEY", "LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY", "TAPSIGHT_DEVICE"], "hunter2")
    run = doctor(tmp_path, TAPSIGHT_ONNXRUNTIME=str(tmp_path / "gone.so"), **keys)
    said = run.stdout.decode()
    assert run.returncode == 1 and "gone.so" in said and "OPENAI_API_KEY" in said and str(tmp_path / "adb") in said
    assert b"hunter2" not in run.stdout + run.stderr
