"""The game and the tester's browser on one desktop."""

from editing import editor, set_key
from rigs import until
from rigs.x11 import display


def test_a_click_and_a_mission_reach_a_game_that_has_lost_the_focus_to_the_browser(tmp_path):
    with (
        display(manager=True) as screen,
        screen.probe("Game", "200x200+20+40") as game,
        screen.probe("Browser", "200x200+300+40") as browser,
        editor(tmp_path / "pack", "--no-text", "--device", f"x11:{screen.name}@Game") as server,
    ):
        server.ask("capture")
        screen.run("xdotool", "windowactivate", "--sync", browser.window)
        server.ask({"act": {"type": "tap", "at": [100, 120]}})
        until(game.presses)
        assert len(game.presses()) == 1 and not browser.presses()

        mission = {"goal": "Wait.", "steps": [{"wait_for": {"board": True}}], "limits": {"wait": 600}}
        server.save(*(set_key(key, value, "missions/wait.yaml") for key, value in mission.items()))
        screen.run("xdotool", "windowactivate", "--sync", browser.window)
        run = server.ask({"try": "wait"})
        until(lambda: any(event["event"] == "mission" for event in server.ask({"run": run})))
        assert screen.run("xdotool", "getactivewindow").strip() == game.window
        server.ask("stop")
        assert server.ask({"run": run})[-1]["stop"] == "interrupted" and server.ask("capture")
