// Boxing a counter. A number is found again by its place, or by the label or icon beside it.

/** In heights of the number: how far away its label may be, and the room that a clicked number gets to grow in. */
const [LABEL_REACH, ROOM_TO_GROW] = [4, 0.5];

/** Which side of `anchor` the number is on, and how far away. Null where they are not in line. */
function sideOf(anchor, number) {
  const [from, to] = [middle(anchor), middle(number)];
  const [across, down] = [0, 1].map(
    (axis) => Math.abs(to[axis] - from[axis]) - (anchor[axis + 2] + number[axis + 2]) / 2,
  );
  if (across > 0 === down > 0 || Math.max(across, down) > LABEL_REACH * number[3]) return null;
  return across > 0
    ? { side: to[0] > from[0] ? "right" : "left", gap: across }
    : { side: to[1] > from[1] ? "below" : "above", gap: down };
}

/** The ways in which the number in `box` could be found, as pairs of words and a counter. */
function waysToFind(box, look) {
  const lettersOf = (line) => line.text.replace(/[^\p{L}\p{M}]+/gu, " ").trim();
  const labels = look.marks.lines.filter(lettersOf);
  const nearest = (things) =>
    things
      .map((it) => ({ ...it, ...sideOf(it.box, box) }))
      .filter((it) => it.side)
      .sort((a, b) => a.gap - b.gap)[0];
  const inside = labels.find((line) => /\d/.test(line.text) && holds(line.box, middle(box)));
  const [label, hit] = [nearest(labels.filter((line) => !/\d/.test(line.text))), nearest(look.sight.hits)];
  const area = box.map((pixels, side) => Math.round((1000 * pixels) / look.size[side % 2]) / 10);
  return [
    inside && [`By its label ${quoted(lettersOf(inside))}`, { label: lettersOf(inside) }],
    ["By its place on the screen", { area }],
    !inside &&
      label && [`By the words ${quoted(lettersOf(label))} beside it`, { label: lettersOf(label), side: label.side }],
    hit && [`By the template ${hit.name} beside it`, { template: hit.name, side: hit.side }],
  ].filter(Boolean);
}

function counterTool(editing) {
  const counters = () => state.pack.manifest.counters;
  const [old, cut] = [editing ? pruned(counters()[editing]) : {}, new Cut()];
  const values = { name: editing ?? "", way: "0", only: old.screens?.join(", ") ?? "" };
  let ways = [];
  const name = () => editing ?? (slug(values.name) || UNNAMED);
  const edits = () => {
    const { screens, ...place } = old;
    const only = values.only === screens?.join(", ") ? screens : values.only || null;
    const counter = terse(pruned({ ...(ways[values.way]?.[1] ?? place), screens: only }));
    return cut.picture || editing ? [setKey(["counters", name()], counter)] : [];
  };
  return {
    title: editing ? `The counter ${editing}` : "Box a counter",
    hint: () => "Click the number, or drag a box around it with room for it to grow.",
    basis: () => editing && own(counters(), editing),
    box: cut.box,
    hover: ({ line, box }) => line?.box ?? box,
    async point({ line, box, isDrag }, look) {
      const [x, y, width, height] = line?.box ?? box;
      const room = isDrag ? 0 : Math.floor(Math.min(height * ROOM_TO_GROW, x, look.size[0] - x - width));
      if (!cut.picture && !editing) values.only = look.sight.screen ?? "";
      await cut.take({ box: [x - room, y, width + 2 * room, height] });
      [ways, values.way] = [waysToFind(cut.picture.box, look), "0"];
      values.name ||= slug(ways.map(([, way]) => way.label).find(Boolean) ?? "");
    },
    form: () => [
      cut.element(),
      !editing &&
        textField("Name", values, "name", {
          "data-first": "",
          placeholder: "coins",
          help: "Call it “moves” if it is the moves that are left.",
        }),
      ways.length > 1 &&
        selectField(
          "How is it found?",
          values,
          "way",
          ways.map(([words], index) => [String(index), words]),
          "Words or a template still work where another phone lays the screen out differently.",
        ),
      selectField("Where is it shown?", values, "only", [
        ["", "On every screen"],
        ...unique([values.only, ...state.order])
          .filter(Boolean)
          .map((it) => [it, `Only on ${it}`]),
      ]),
    ],
    lacks() {
      if (editing) return null;
      if (!cut.picture) return "First click the number, or drag a box around it.";
      return !slug(values.name)
        ? "Type a name for it."
        : own(counters(), name()) && `There is a counter called ${name()} already.`;
    },
    edits,
    label: () => `the counter ${name()}`,
    frame: () => cut.picture?.source,
    wantedHere: () => ({ read: cut.box() ? [cut.box()] : [] }),
    draw(pen, look) {
      look.marks.lines.forEach((line) => /\d/.test(line.text) && pen.box(line.box, "text"));
      if (old.area && !cut.picture)
        pen.box(
          old.area.map((share, side) => (share * look.size[side % 2]) / 100),
          "chosen",
        );
    },
    verdict(look) {
      const [value, line] = [own(look.sight.counters, name()), look.read[0]];
      if (value !== undefined) return { mood: "good", words: `Reads ${grouped(value)}` };
      if (line)
        return {
          mood: "warn",
          words: line.text
            ? `It says ${quoted(line.text)}, but no number is sure. Try another box, or another way.`
            : "No number is read there.",
        };
      return (cut.picture || editing) && { words: "Not shown" };
    },
    removal: () =>
      editing && { name: editing, label: `removed the counter ${editing}`, edits: [setKey(["counters", editing])] },
  };
}
