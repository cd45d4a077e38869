"""The functions of scripts, on a connected game."""

import os
import pickle
import re

import pydantic
import pytest
from missing_skill import chat, serve
from roaming import COUNTS, STEERING, counts_in, inventories, walks
from wrong_models import PACK

import tapsight as ts

PACKED = ts.Pack(PACK)


class Item(pydantic.BaseModel):
    name: str = pydantic.Field(max_length=20)
    count: int = pydantic.Field(ge=0, le=999)


class Bag(pydantic.BaseModel):
    items: list[Item] = pydantic.Field(max_length=12)

    @pydantic.field_validator("items")
    @classmethod
    def is_not_empty(cls, items):
        assert items, "look again"
        return items


def connect(start="meadow", pack=PACKED, **options):
    return ts.connect(f"sample:1@640x360,start={start}", pack=pack, **options)


def test_the_model_is_told_the_icons_and_their_counts(tmp_path):
    assert all(inventories(range(3, 5), tmp_path))


@pytest.mark.parametrize(("steering", "seed"), list(zip(STEERING, range(3), strict=True)))
def test_a_walk_arrives(tmp_path, steering, seed):
    assert all(walks(range(seed, seed + 1), steering, tmp_path))


def test_a_caption_is_retried_until_it_fits():
    prompts = []

    def answer(prompt):
        prompts.append(prompt)
        counts = {name: count for name, count in counts_in(prompt).items() if count >= 0}
        items = [{"name": name, "count": count if len(prompts) > 1 else "many"} for name, count in counts.items()]
        return {"items": items if len(prompts) != 2 else []}

    with chat(answer) as url, connect("workbench", model_url=url) as game:
        recipe = game.caption_screen("What is the recipe?", Bag)
        assert [(item.name, item.count) for item in recipe.items] == [("wood", 2), ("iron", 1), ("pickaxe", 1)]
        assert '"Craft" at (' in prompts[0] and "/items/0/count" in prompts[1] and "look again" in prompts[2]
        with pytest.raises(ts.ModelError, match="3 tries.*did not fit"):
            game.caption_screen("How many of each?", COUNTS)
        assert len(prompts) == 6


def test_a_schema_fetches_nothing_and_cannot_be_endless(tmp_path):
    asked, part = [], tmp_path / "part.json"
    part.write_text("{}")
    doubling = {f"{n}": {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(18)} | {"18": {}}
    with serve(lambda request, _: asked.append(request.path) or (200, b"{}")) as url, connect(model_url=url) as game:
        for schema, cause in [
            ({"$ref": f"{url}/part.json"}, "nothing is ever fetched"),
            ({"properties": {"a": {"$ref": part.as_uri()}}}, "nothing is ever fetched"),
            ({"$schema": f"{url}/draft"}, "not valid"),
            ({"$defs": doubling, "$ref": "#/$defs/0"}, "over the limit"),
            ({"type": "thing"}, "not valid"),
            (int, "a Pydantic model"),
        ]:
            with pytest.raises(ts.InputError, match=cause):
                game.caption_screen("?", schema)
    assert not asked


def test_names_and_text_need_no_model_and_the_rest_is_picked_by_number():
    prompts = []

    def answer(prompt):
        prompts.append(prompt)
        return {"ids": re.findall(r'(\d+)\. "(?:berry|bush)"', prompt) if len(prompts) > 1 else ["999"]}

    truth = ts.SampleGame(1, start="meadow", size=(640, 360)).truth()
    with chat(answer) as url, connect(model_url=url) as game:
        woods = game.detect_screen_elements("all the wood")
        boxes = [thing["box"] for thing in truth.things if thing["name"].startswith("wood")]
        assert len(woods) == 3 and pickle.loads(pickle.dumps(woods[0])).box == woods[0].box
        assert all(any(x < it.center[0] < x + w and y < it.center[1] < y + h for it in woods) for x, y, w, h in boxes)
        assert [it.text for it in game.detect_screen_elements("the $0.99 button")] == ["$0.99"]
        assert game.detect_screen_elements("iron") == game.detect_screen_elements('"Game over"') == prompts == []
        plants = game.detect_screen_elements("things that grow")
        assert sorted(it.name for it in plants) == ["berry"] * 2 + ["bush"] * 4 and len(prompts) == 2


def test_a_test_walks_presses_and_clicks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with connect() as game:
        game.move_toward("chest")
        game.press_key("e")
        assert game.wait_for("iron").box
        (iron,) = game.detect_screen_elements("iron")
        game.click_at(iron)
        with pytest.raises(ts.ScreenError, match="no longer there"):
            game.click_at(iron)
        game.press_key("escape")
        game.press_key("tab")
        assert [it.count for it in game.detect_screen_elements("iron")] == [iron.count]


def test_a_button_that_the_device_lists_and_a_template_finds_is_one():
    with ts.connect("sample@640x360,elements", pack=PACKED) as game:
        game.click_at("play")
        assert game.wait_for("shop").box


def test_the_guards_hold_with_no_pack():
    with connect(pack=None) as game:
        (price,) = game.detect_screen_elements("$0.99")
        for click in [(price,), (price.center,), price.center]:
            with pytest.raises(ts.GuardError, match="purchase"):
                game.click_at(*click)
        with pytest.raises(ts.ModelError, match="needs a model"):
            game.caption_screen("?", COUNTS)


@pytest.mark.real_model
@pytest.mark.parametrize("server", ["TEST_MODEL_URL", "TEST_VISION_MODEL_URL"])
def test_a_real_model_gives_data_that_fits(server):
    if server not in os.environ:
        pytest.skip("run it through scripts/with-chat-model")
    with connect("workbench", model="smollm2", model_url=os.environ[server], model_timeout=300) as game:
        assert isinstance(game.caption_screen("Name the first icon that has a count, and that count.", Item), Item)
