// Naming a screen: by its whole picture, or by the words and pictures that only it shows.

/** What stands for a name in a preview, until one is typed. */
const UNNAMED = "new";

/** A name that the pack has, as it was typed, or else the typed words made into a name. */
const nameFrom = (typed, known) => (known.includes(typed.trim()) ? typed.trim() : slug(typed));

async function screenTool(editing) {
  const screens = () => state.pack.manifest.screens;
  const [values, clues] = [{ name: editing ?? "" }, new Clues(editing && screens()[editing])];
  const name = () => nameFrom(values.name, state.order) || freeName(UNNAMED, state.order);
  const isKnown = () => !editing && state.order.includes(name());
  const isWhole = () => !clues.list.length && subject;
  const used = () => (isWhole() ? [{ picture: name() }] : clues.list);
  /** The frame that is being named, which stays while others are tried, and what the saved pack calls it. */
  let [subject, rival] = [null, null];
  async function takeFrame() {
    freeze();
    subject = await pinned(null);
    rival = (await ask({ look: { frame: subject.source, edits: [] } })).sight.screen;
  }
  if (!editing) await takeFrame();

  const edits = () => {
    const [added, old] = [conditionOf(used()), isKnown() ? pruned(screens()[name()]) : null];
    const ways = old && Object.keys(old).join() === "any" ? old.any : old ? [old] : [];
    const all = ways.some((way) => same(way, added)) ? ways : [...ways, added];
    const place = state.order.indexOf(name());
    // The first screen that fits wins, and this frame is to be this one.
    const before = rival && (place < 0 || state.order.indexOf(rival) < place) ? rival : null;
    const whole = isWhole() ? [{ do: "picture", file: nextPicture("screens", name()), from: subject.source }] : [];
    return [
      ...clues.edits(),
      ...whole,
      { ...setKey(["screens", name()], terse(all.length > 1 ? { any: all } : all[0])), before },
    ];
  };

  return {
    title: editing ? `The screen ${editing}` : "Name this screen",
    hint: () => "Click words that only this screen shows, or drag a box around a picture that only it has.",
    basis: () => editing && own(screens(), editing),
    point: (thing) => takeFrame().then(() => clues.point(thing, `${slug(values.name) || "screen"}-sign`)),
    hover: ({ hit, line, box }) => (hit ?? line)?.box ?? box,
    form: () => [
      !editing &&
        textField("Name", values, "name", {
          "data-first": "",
          placeholder: "main menu",
          list: "screens",
          help: "Give a name that exists, and this becomes another look of that screen.",
        }),
      h(
        "datalist",
        { id: "screens" },
        state.order.map((value) => h("option", { value })),
      ),
      h("h3", "tapsight knows it when"),
      clues.element(),
      isWhole() &&
        h(".row", h(".look", h("img", { src: subject.url, alt: "" })), h("p", "it looks like this whole picture.")),
      isWhole() && h("p.soft", "That suits a still menu. Words or a small picture are surer where much moves."),
      state.look?.board &&
        !clues.list.some((clue) => "board" in clue) &&
        button("Add: it has a board", () => (clues.toggle({ board: true }), reform())),
      editing && looksOf(filesOf(state.pack.pictures, editing)),
    ],
    lacks: () =>
      editing
        ? !used().length && "Point at something that marks this screen."
        : !slug(values.name) && "Type a name for this screen.",
    edits,
    label: () => `the screen ${name()}`,
    frame: () => subject?.source,
    wanted: () => clues.wanted(used()),
    draw: (pen, look) => (look.marks.lines.forEach((line) => pen.box(line.box, "text")), clues.draw(pen, look)),
    verdict(look) {
      const now = look.sight.screen;
      if (now === name()) return { mood: "good", words: "Recognised" };
      return look.verdicts.every((it) => it.holds)
        ? { mood: "warn", words: `Fits too, but ${now} comes first` }
        : clues.shortfall(look, used());
    },
    removal: () =>
      editing && {
        name: editing,
        label: `removed the screen ${editing}`,
        edits: [setKey(["screens", editing]), ...filesOf(state.pack.pictures, editing).map(deleteFile)],
      },
  };
}
