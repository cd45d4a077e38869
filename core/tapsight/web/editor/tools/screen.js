// Naming a screen: by its whole picture, or by the words and pictures that only it shows.

/** What stands for a name in a preview, until one is typed. */
const UNNAMED = "new";

/** A name that the pack has, as it was typed, or else the typed words made into a name. */
const nameFrom = (typed, known) => (known.includes(typed.trim()) ? typed.trim() : slug(typed));

function screenTool(editing) {
  const screens = () => state.pack.manifest.screens;
  const [values, clues] = [{ name: editing ?? "" }, new Clues(editing && screens()[editing])];
  const name = () => nameFrom(values.name, state.order) || freeName(UNNAMED, state.order);
  const isKnown = () => !editing && state.order.includes(name());
  const isWhole = () => !clues.list.length && state.frame;
  const used = () => (isWhole() ? [{ picture: name() }] : clues.list);
  /** The name that the saved pack gives the frame. */
  let rival = null;
  let hasPointed = !editing;

  const edits = () => {
    const [added, old] = [conditionOf(used()), isKnown() ? pruned(screens()[name()]) : null];
    const ways = old && Object.keys(old).join() === "any" ? old.any : old ? [old] : [];
    const all = ways.some((way) => same(way, added)) ? ways : [...ways, added];
    const place = state.order.indexOf(name());
    // The first screen that fits wins, and this frame is to be this one.
    const before = hasPointed && rival && (place < 0 || state.order.indexOf(rival) < place) ? rival : null;
    const whole = isWhole() ? [{ do: "picture", file: nextPicture("screens", name()), from: state.frame.source }] : [];
    return [...clues.edits(), ...whole, { ...setKey(["screens", name()], terse(all.length > 1 ? { any: all } : all[0])), before }];
  };

  return {
    title: editing ? `The screen ${editing}` : "Name this screen",
    hint: () => "Click words that only this screen shows, or drag a box around a picture that only it has.",
    basis: () => editing && own(screens(), editing),
    prepare: async () => (rival = state.frame && (await ask({ look: { frame: state.frame.source, edits: [] } })).sight.screen),
    point: (thing) => ((hasPointed = true), clues.point(thing, `${slug(values.name) || "screen"}-sign`)),
    hover: ({ hit, line, box }) => (hit ?? line)?.box ?? box,
    form: () => [
      !editing && textField("Name", values, "name", { "data-first": "", placeholder: "main menu", list: "screens", help: "Give a name that exists, and this becomes another look of that screen." }),
      h("datalist", { id: "screens" }, state.order.map((value) => h("option", { value }))),
      h("h3", "tapsight knows it when"),
      clues.element(),
      !clues.list.length && remark("", "It looks like this whole picture. That suits a still menu. Words or a small picture are surer where much moves."),
      state.look?.board && !clues.list.some((clue) => "board" in clue) && button("Add: it has a board", () => (clues.toggle({ board: true }), reform())),
      editing && looksOf(filesOf(state.pack.pictures, editing)),
    ],
    lacks: () => !slug(values.name) && !editing && "Type a name for this screen.",
    edits,
    label: () => `the screen ${name()}`,
    keepsFrame: () => hasPointed || isWhole(),
    wanted: () => clues.wanted(used()),
    draw: (pen, look) => (look.marks.lines.forEach((line) => pen.box(line.box, "text")), clues.draw(pen, look)),
    verdict(look, before) {
      const [now, was] = [look.sight.screen, before?.sight.screen];
      if (now === name()) return was && was !== now ? { mood: "bad", words: "Would be renamed" } : { mood: "good", words: "Recognised" };
      if (was === name()) return { mood: "bad", words: "Would lose its name" };
      return look.verdicts.every((it) => it.holds) ? { mood: "warn", words: `Fits too, but ${now} comes first` } : clues.shortfall(look, used());
    },
    removal: () => editing && {
      label: `removed the screen ${editing}`,
      edits: [setKey(["screens", editing]), ...filesOf(state.pack.pictures, editing).map(deleteFile)],
    },
  };
}
