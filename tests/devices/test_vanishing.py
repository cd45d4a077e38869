"""Each kind of device goes for good in the middle of a run."""

import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from rigs import android, phone_drivers, process, until, x11

import tapsight as ts


def display(stack):
    screen = stack.enter_context(x11.display())
    return f"x11:{screen.name}", stack.close


def driver(stack):
    def hang_up(_):
        raise ConnectionError

    phone = phone_drivers.Driver("agent")
    return f"webdriver:{stack.enter_context(phone_drivers.running(phone))}", lambda: setattr(phone, "before", hang_up)


def phone(stack):
    stack.enter_context(android.server())
    adbd = stack.enter_context(android.attached(android.Phone()))
    return f"adb:{adbd.serial}", adbd.close


# A remote device is waited for, in case it comes back.
@pytest.mark.parametrize(
    "rig",
    [
        display,
        pytest.param(driver, marks=pytest.mark.slow),
        pytest.param(phone, marks=[pytest.mark.slow, pytest.mark.adb]),
    ],
)
def test_the_run_could_not_go_on_and_its_files_are_whole(rig):
    Path("pack/missions").mkdir(parents=True)
    Path("pack/pack.yaml").write_text("version: 1\n")
    Path("pack/missions/wait.yaml").write_text("goal: Wait.\nsteps: [wait_for: {board: true}]\nlimits: {wait: 600}\n")
    inputs = Path("run/inputs.jsonl")
    with ExitStack() as stack:
        device, vanish = rig(stack)
        words = f"tapsight play --device {device} --pack pack --mission wait --no-text --out run".split()
        with process(*words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as playing:
            until(lambda: inputs.exists() and inputs.stat().st_size)
            vanish()
            said = playing.communicate(timeout=120)[0]
    run = ts.Run("run")
    assert playing.returncode == 3 and run.stop == "error" and run.reason in said, said
    assert device.partition(":")[2] in run.reason and 'errors="1"' in Path("run/junit.xml").read_text()
