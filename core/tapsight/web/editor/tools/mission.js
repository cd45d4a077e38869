// Making a mission: its steps are recorded by clicking, and its success is a list of clues.

const STEP_WORDS = {
  tap: (name) => `Tap ${name}`,
  tap_text: (text) => `Tap ${quoted(text)}`,
  wait_for: (condition) => `Wait until ${inWords(condition)}`,
  key: (key) => `Press ${key}`,
  type: (text) => `Type ${quoted(text)}`,
};

function stepInWords(step) {
  if (step === "back") return "Go back";
  const [[kind, what]] = Object.entries(step);
  return STEP_WORDS[kind]?.(what) ?? `${kind} ${what}`;
}

function missionTool(editing) {
  const old = editing ? pruned(state.pack.missions[editing]) : {};
  const [steps, success, buttons] = [structuredClone(old.steps ?? []), new Clues(old.success), new Map()];
  const values = {
    name: editing ?? "",
    goal: old.goal ?? "",
    mode: "steps",
    counter: "",
    bound: "at_least",
    number: "",
    key: "",
    restart: true,
  };
  const name = () => editing ?? slug(values.name);
  const file = () => fileFor(`missions/${name()}`, ["yaml", "yml"]);
  const crops = () => [
    ...success.edits(),
    ...[...buttons]
      .filter(([tap]) => steps.some((step) => step.tap === tap))
      .map(([tap, cut]) => cutPicture(`templates/${tap}.png`, cut)),
  ];

  function lacks() {
    if (!name()) return "Type a name for the mission.";
    if (!editing && own(state.pack.missions, name())) return `There is a mission called ${name()} already.`;
    return !steps.length && !success.list.length && "Add a step, or say when it has succeeded.";
  }

  function edits() {
    if (lacks()) return crops();
    const now = {
      goal: values.goal.trim() || values.name.trim(),
      steps: steps.length ? steps : undefined,
      success: success.list.length ? conditionOf(success.list) : undefined,
    };
    const changed = Object.entries(now).filter(([key, value]) => !same(value, old[key]));
    return [
      ...crops(),
      ...changed.map(([key, value]) => setKey([key], key === "steps" ? value?.map(terse) : terse(value), file())),
    ];
  }

  /** A step that the live game makes too, so that the next can be pointed at. */
  async function record(step, action) {
    steps.push(step);
    if (action && state.playing) await ask({ act: action });
  }

  async function point(thing) {
    const { hit, line, box, at } = thing;
    if (values.mode === "success") return success.point(thing, `${name() || "mission"}-done`);
    if (hit?.role === "forbidden") throw new Error(`${hit.name} is forbidden, so no mission can tap it.`);
    const tap =
      hit?.name ?? (line ? null : freeName(`${name() || "mission"}-button`, [...templateNames(), ...buttons.keys()]));
    if (tap && !hit) buttons.set(tap, await pinned(box));
    await record(tap ? { tap } : { tap_text: line.text }, { type: "tap", at: at ?? middle(box) });
  }

  const adding = (words, add) => button(words, async () => (await add(), reform()));
  const screenHere = async () => {
    const screen = state.frame && (await freshLook()).sight.screen;
    if (!screen) throw new Error("This screen has no name yet.");
    return { screen: [screen] };
  };

  function stepList() {
    const row = (step, index) => {
      const [cut, words] = [buttons.get(step.tap), stepInWords(step)];
      const up = Object.assign(
        iconButton("up", `Move up: ${words}`, () => (steps.splice(index - 1, 0, ...steps.splice(index, 1)), reform())),
        { type: "button" },
      );
      return h(
        "li.clue",
        h("span.mark.soft", `${index + 1}`),
        "tap_text" in Object(step) ? wordsToEdit("Tap", step, "tap_text") : h("span.grow", words),
        cut && cutout(cut),
        index > 0 && up,
        removeButton(words, () => (steps.splice(index, 1), reform())),
      );
    };
    return h("ol.clues", steps.map(row));
  }

  const stepControls = () => [
    h(
      ".wrap",
      adding("Wait for this screen", async () => record({ wait_for: await screenHere() })),
      adding("Go back", () => record("back", { type: "back" })),
    ),
    h(
      ".row.end",
      textField("Press a key", values, "key", { placeholder: "enter" }),
      adding(
        "Add",
        () => values.key.trim() && record({ key: values.key.trim() }, { type: "key", key: values.key.trim() }),
      ),
    ),
  ];

  function successControls() {
    const counters = Object.keys(state.pack.manifest.counters);
    values.counter ||= counters[0] ?? "";
    const byScreen = (words, key) =>
      state.order.length > 0 &&
      select(
        words,
        [["", `${words}…`], ...namesAsChoices(state.order)],
        "",
        (screen) => (success.toggle({ [key]: [screen] }), reform()),
      );
    const addCounter = () => {
      if (!/^-?\d+$/.test(values.number)) throw new Error("Type a whole number.");
      success.toggle({ counter: { [values.counter]: { [values.bound]: Number(values.number) } } });
    };
    return [
      adding("It is on this screen", async () => success.toggle(await screenHere())),
      h(".halves", byScreen("The screen is", "screen"), byScreen("It has been to", "visited")),
      counters.length > 0 &&
        h(
          ".halves",
          selectField("Counter", values, "counter", namesAsChoices(counters)),
          selectField("Is", values, "bound", Object.entries(BOUNDS)),
          textField("Number", values, "number", { inputmode: "numeric" }),
          adding("Add", addCounter),
        ),
    ];
  }

  function section(mode, title, list, controls) {
    const isOpen = values.mode === mode;
    const head = h(
      "button.section-head",
      { type: "button", "aria-pressed": String(isOpen), onclick: () => ((values.mode = mode), reform()) },
      title,
    );
    return h(isOpen ? ".section.open" : ".section", head, list, isOpen && controls());
  }

  async function saveAndTry() {
    await saveTool();
    await tryMission(name(), values.restart && state.live.can_restart);
  }

  return {
    title: editing ? `The mission ${editing}` : "Make a mission",
    hint: () =>
      values.mode === "success"
        ? "Click words or a picture that prove that it worked."
        : `Click what the mission should tap, in order.${state.playing ? " The game is tapped too." : ""}`,
    basis: () => editing && own(state.pack.missions, editing),
    followsGame: true,
    point,
    hover: ({ hit, line, box }) => (hit ?? line)?.box ?? box,
    form: () => [
      !editing && textField("Name", values, "name", { "data-first": !values.name && "", placeholder: "open the shop" }),
      textField("Goal, in a sentence", values, "goal", { placeholder: "Open the shop and come back." }),
      section("steps", "1. First do this", stepList(), stepControls),
      section("success", "2. It has succeeded when", success.element(), successControls),
      h("p.soft", "After its steps, tapsight plays on by itself until it has succeeded."),
      state.live.can_restart && checkField("Restart the game before trying", values, "restart"),
    ],
    actions: () => state.live.connected && button("Save and try", saveAndTry),
    lacks,
    edits,
    label: () => `the mission ${name()}`,
    wanted: () => success.wanted(),
    draw: (pen, look) => (
      look.sight.hits.forEach((hit) => pen.box(hit.box, hit.role === "forbidden" ? "removed" : "hit")),
      success.draw(pen, look)
    ),
    verdict(look) {
      // One frame cannot tell where a mission has been, or what a model would say.
      const judged = success.list
        .map((clue, index) => [clue, look.verdicts[index]])
        .filter(([clue]) => !clue.visited && !clue.ask && !clue.script);
      if (!judged.length) return null;
      const [clues, verdicts] = [0, 1].map((part) => judged.map((pair) => pair[part]));
      if (verdicts.every((it) => it?.holds)) return { mood: "good", words: "Counts as success" };
      const shortfall = success.shortfall({ ...look, verdicts }, clues);
      return shortfall.mood ? shortfall : { words: "Not success" };
    },
    removal: () => editing && { name: editing, label: `removed the mission ${editing}`, edits: [deleteFile(file())] },
  };
}
