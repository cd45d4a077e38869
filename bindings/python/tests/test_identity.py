"""Galleries, registries and the search by patch features, on the real model."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import tapsight as ts

STORED = Path(__file__).parent / "stored"
COLOURS = {"ada": ("#c33", "#fc0"), "bo": ("#37c", "#421"), "cy": ("#fff", "#a4c"), "di": ("#c33", "#24a")}


@pytest.fixture(scope="module")
def embedder():
    return ts.Embedder()


def person(name, glad=False):
    (clothes, hair), picture = COLOURS[name], Image.new("RGBA", (120, 200))
    pen = ImageDraw.Draw(picture)
    for x in (38, 64):
        pen.rectangle((x, 150, x + 18, 198), "#335", "black", 2)
    pen.rounded_rectangle((8, 92, 112, 116), 10, clothes, "black", 2)
    pen.rounded_rectangle((30, 84, 90, 156), 12, clothes, "black", 2)
    pen.ellipse((20, 6, 100, 90), "#fcb", "black", 2)
    pen.chord((16, 0, 104, 84), 180, 360, hair, "black", 2)
    for x in (46, 74):
        pen.ellipse((x - 4, 50, x + 4, 60), "black")
    pen.chord((46, 60, 74, 82), 0, 180, "#823") if glad else pen.line((50, 74, 70, 74), "black", 3)
    return picture


def street(pictures, height=170, sky="#9cf", ground="#6a5"):
    frame = Image.new("RGB", (800, 450), sky)
    frame.paste(ground, (0, 260, 800, 450))
    for index, picture in enumerate(pictures):
        picture = ImageOps.contain(picture, (height, height))
        frame.paste(picture, (40 + 250 * index, 130 + 20 * index), picture)
    return frame


def test_embeddings_are_unit_rows_that_follow_likeness(embedder):
    vectors = embedder.embed([person("ada"), person("ada").resize((60, 100)), street([])])
    assert vectors.shape == (3, 384) and vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > 0.8 > 0.5 > vectors[0] @ vectors[2]
    assert embedder.embed([]).shape == (0, 384) and embedder.patches(street([]), 144).shape == (9, 16, 384)


def test_a_gallery_names_saves_and_loads(embedder, tmp_path):
    gallery = ts.Gallery({"ada": [person("ada"), person("ada", glad=True)], "bo": person("bo")}, embedder=embedder)
    frame, boxes = street(map(person, ["bo", "ada", "cy"])), [(10 + 250 * i, 125 + 20 * i, 170, 180) for i in range(3)]
    gallery.save(tmp_path / "名簿")
    other = ts.Gallery(tmp_path / "名簿", embedder=ts.Embedder(size=70))
    for each in (gallery, other, ts.Gallery(STORED / "people-v1.gallery", embedder=embedder)):
        assert [(match := each.identify(frame, box=box)) and match.name for box in boxes] == ["bo", "ada", None]
        assert (each.names, len(each)) == (["ada", "bo"], 3)


def test_characters_keep_their_ids(embedder, tmp_path):
    registry = ts.Registry(embedder=embedder)
    first = registry.see(street(map(person, ["ada", "bo", "cy"])))
    assert [(each.id, each.new) for each in first] == [(1001, True), (1002, True), (1003, True)]
    assert np.allclose(first[0].box, (45, 130, 90, 170), atol=10)
    registry.save(tmp_path / "ids")
    later = street([person(name, glad=True) for name in ("cy", "di", "ada")], 240, "#213", "#765")
    for path in (tmp_path / "ids", STORED / "people-v1.registry"):
        # Only her hair tells di from ada.
        assert [each.id for each in ts.Registry(path, embedder=embedder).see(later)] == [1003, 1004, 1001]
    ada, nobody = registry.see_boxes(later, [(530, 160, 170, 260), (200, 0, 90, 90)])
    assert (ada.id, ada.new, nobody, len(registry)) == (1001, False, None, 3)


def test_scenery_in_a_first_sight_makes_no_second_id(embedder):
    registry, frame = ts.Registry(embedder=embedder), street([])
    ImageDraw.Draw(frame).circle((135, 165), 45, "#e6e")
    ada = ImageOps.contain(person("ada"), (170, 170))
    frame.paste(ada, (40, 130), ada)
    assert [each.id for each in registry.see(frame)] == [1001]
    later = street([person("ada", glad=True), person("di")], 240, "#213", "#765")
    assert [each.id for each in registry.see(later)] == [1001, 1002]


def test_a_turned_and_mirrored_reference_is_found(embedder):
    turned = ImageOps.mirror(person("bo", glad=True)).rotate(35, Image.Resampling.BICUBIC, expand=True)
    frame = street([person("ada"), turned, person("cy")], 220)
    (hit,) = embedder.find(person("bo"), frame)
    assert np.allclose(hit.center, (390, 260), atol=30)
    assert embedder.find(person("bo"), street([person("ada")])) == []


def test_errors_name_their_cause(embedder, tmp_path):
    (tmp_path / "cut").write_bytes((STORED / "people-v1.registry").read_bytes()[:-9])
    for call, words in [
        (lambda: ts.Gallery({"lost": tmp_path / "lost.png"}, embedder=embedder), "lost: cannot read"),
        (lambda: ts.Gallery(tmp_path, embedder=embedder), "has no PNG"),
        (lambda: ts.Gallery(tmp_path / "cut", embedder=embedder), "cut: bad gallery"),
        (lambda: ts.Registry(tmp_path / "cut", embedder=embedder), "damaged or cut off"),
        (lambda: ts.Registry(embedder=embedder).see_boxes(street([]), [(790, 0, 20, 20)]), "not inside"),
        (lambda: ts.Embedder(size=100), "multiple of 14"),
        (lambda: ts.Embedder(precision="half"), "half"),
    ]:
        with pytest.raises(ts.InputError, match=words):
            call()
    with pytest.raises(ts.OutputError):
        ts.Registry(embedder=embedder).save(tmp_path / "cut" / "under-a-file")


def test_the_commands(tmp_path):
    def run(words):
        done = subprocess.run(["tapsight", *words.split(), "--json"], cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, json.loads(done.stdout)

    (tmp_path / "people" / "bo").mkdir(parents=True)
    person("ada").save(tmp_path / "people" / "ada.PNG", "png")
    person("bo").save(tmp_path / "people" / "bo" / "calm.png")
    street(map(person, ["bo", "cy"])).save(tmp_path / "a.png")
    street(map(person, ["cy"])).save(tmp_path / "b.png")
    status, report = run("identify people a.png --box 10,125,170,180 --save saved --overlay drawn.png")
    assert (status, report["answers"][0]["match"]["name"]) == (0, "bo")
    assert run("identify saved b.png --box 10,125,170,180") == (
        1,
        {"answers": [{"box": [10, 125, 170, 180], "match": None}]},
    )
    for image, ids in (("a.png", [1001, 1002]), ("b.png", [1002])):
        assert [each["id"] for each in run(f"characters {image} --registry ids")[1]["characters"]] == ids


def test_the_c_interface_runs_the_model(embedder, tmp_path):
    street(map(person, ["bo", "cy"])).save(tmp_path / "street.png")
    person("cy").save(tmp_path / "cy.png")
    root = Path(__file__).parents[3]
    library = root / "target" / "release"
    flags = [f"-I{root / 'include'}", f"-L{library}", f"-Wl,-rpath,{library}", "-ltapsight"]
    subprocess.run(["cc", root / "examples" / "c" / "characters.c", *flags, "-o", tmp_path / "run"], check=True)
    lines = subprocess.check_output([tmp_path / "run", "street.png", "cy.png"], cwd=tmp_path, text=True).splitlines()
    likeness = np.dot(*embedder.embed([tmp_path / "street.png", tmp_path / "cy.png"]))
    assert [line.split(" at ")[0] for line in lines] == ["1001", "1002", "the reference", f"likeness {likeness:.2f}"]
