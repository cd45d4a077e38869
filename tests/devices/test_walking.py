"""`move_toward` in a game that it knows nothing of."""

from rigs import browser, until

import tapsight as ts


def test_a_walk_finds_the_keys_and_goes_round_a_wall_in_a_view_that_scrolls():
    with (
        browser.site() as (url, reports),
        browser.driver("chromedriver") as spec,
        ts.connect(spec, browser.capabilities("chromedriver", 1)) as game,
    ):
        game.launch(f"{url}/field.html")
        game.move_toward("Well")
        until(lambda: reports[-1].get("gap", 999) < 60, 5)
