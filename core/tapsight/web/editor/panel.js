// The right of the page: the choice of tools and what is on this frame, or the open tool's form.
//
// A tool is an object with `title`, `hint()`, `form()`, `edits()`, `label()` and `lacks()`, which says what it still
// needs. It may have `point(thing, look)`, `box()`, `draw(pen, look)`, `wanted()`, `verdict(look)`, `removal()`,
// `frame()`, which is kept as a case, `prepare()`, which runs before each look, and `basis()`, the part of the pack that
// its form was filled from.

const TOOLS = [
  ["Name this screen", "So that missions know where they are", "screen", () => screenTool()],
  ["Crop a template", "A button or an icon to find again", "crop", () => templateTool()],
  ["Box a counter", "Coins, lives, moves or any number", "number", () => counterTool()],
  ["Name a character", "A person or an item, in any pose", "person", () => characterTool()],
  ["Forbid a button", "Something that must never be tapped", "shield", () => forbidTool()],
  ["Teach the board", "Correct how a match-3 board is read", "grid", () => boardTool()],
  ["Make a mission", "Steps to take, and what success is", "flag", () => missionTool()],
  ["Write a skill", "Advice in plain words, for a model", "note", () => skillTool()],
  ["Import sprites", "A folder of the game's own art", "folder", () => spriteTool()],
];

Object.assign(ICONS, {
  screen: "M2 3h12v8H2zM6 14h4",
  crop: "M4 1.5V12h10.5M1.5 4H12v10.5",
  number: "M6.5 2.5 5 13.5M11 2.5l-1.5 11M3 6h10.5M2.5 10H13",
  person: "M8 8a2.8 2.8 0 1 0 0-5.6A2.8 2.8 0 0 0 8 8zM2.5 14c.6-4.5 10.4-4.5 11 0",
  grid: "M2 2h12v12H2zM6 2v12M10 2v12M2 6h12M2 10h12",
  flag: "M3.5 14V2.5h9L10.5 6l2 3.5h-9",
  note: "M3 2h10v12H3zM5.5 5.5h5M5.5 8h5M5.5 10.5h3",
  folder: "M2 3.5h4l1.5 2H14V13H2z",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  up: "m3 10 5-5 5 5",
});

/** Whether the open tool holds work that is not saved. */
const isUnsaved = () =>
  Boolean(state.tool && (state.tool.isTouched || !same(state.tool.edits(), state.tool.opened.edits)));

async function openTool(make) {
  if (isUnsaved() && !confirm(`“${state.tool.title}” is not saved. Leave it?`)) return;
  const tool = await make();
  fill(notices);
  if (tool.point && !tool.followsGame) freeze();
  const { look, revision } = state;
  update({
    tool: Object.assign(tool, { opened: { revision, basis: tool.basis?.(), edits: tool.edits() } }),
    look: look && { ...look, verdicts: [], isPlain: true },
  });
  relook();
}

function closeTool() {
  update({ tool: null });
  relook();
}

/** Builds the open tool's form again, after its values have changed. */
function reform() {
  update({ form: true });
  relook();
}

/** The revision that the tool's form rests on: the latest, unless the very thing has been changed outside. */
const seenBy = (tool) => (same(tool.basis?.(), tool.opened.basis) ? state.revision : tool.opened.revision);

async function saveTool() {
  const { tool } = state;
  const lack = tool.lacks();
  if (lack) throw new Error(lack);
  await save(tool.label(), tool.edits(), tool.frame?.(), seenBy(tool));
  closeTool();
}

/** The things of the pack that speak of `name`, in words. */
function usersOf(name) {
  const { manifest, missions, workflows, skills } = state.pack;
  const { screens, templates, counters, gestures, guards } = manifest;
  const kinds = {
    screen: screens,
    template: templates,
    counter: counters,
    gesture: gestures,
    guard: guards,
    mission: missions,
    workflow: workflows,
  };
  const users = Object.entries(kinds).flatMap(([kind, things]) =>
    Object.entries(things)
      .filter(([other, thing]) => other !== name && JSON.stringify(thing).includes(JSON.stringify(name)))
      .map(([other]) => `the ${kind} ${other}`),
  );
  return `screens/${name}` in skills ? [...users, `the skill screens/${name}`] : users;
}

async function removeThing({ name, label, edits }) {
  await save(label, edits, null, seenBy(state.tool)).catch((error) => {
    if (!error.message.includes("there is no")) throw error;
    const users = usersOf(name).join(", ");
    throw new Error(users ? `It is still used by ${users}. Change that first.` : `Without it: ${error.message}`);
  });
  closeTool();
}

function toolForm(tool) {
  const [body, outcome, removal] = [h(".fields"), h(".outcome"), tool.removal?.()];
  const onsubmit = safely(async (event) => {
    event.preventDefault();
    element.inert = true;
    await saveTool().finally(() => (element.inert = false));
  });
  // Enter saves from a name, but not from a field that has its own button.
  const onkeydown = (event) =>
    event.key === "Enter" && event.target.matches('input:not([aria-label="Name"])') && event.preventDefault();
  const actions = h(
    ".wrap",
    tool.label && h("button.plain.primary", { type: "submit" }, "Save"),
    tool.actions?.(),
    button("Cancel", closeTool),
    h(".grow"),
    removal && button("Remove", () => removeThing(tool.removal()), ".danger"),
  );
  const element = h("form.tool", { onsubmit, onkeydown }, h("h2", tool.title), body, h(".closing", outcome, actions));
  element.addEventListener("input", () => (tool.isTouched = true));
  const drawForm = () => {
    const focused = document.activeElement?.ariaLabel;
    fill(body, tool.form());
    const controls = [...body.querySelectorAll("input, select, textarea")];
    (
      controls.find((it) => focused && it.ariaLabel === focused) ?? controls.find((it) => it.matches("[data-first]"))
    )?.focus({ preventScroll: true });
  };
  const drawOutcome = () => {
    const { look } = state;
    const verdict = look && !look.isPlain && !look.refusal && tool.verdict?.(look);
    const stale =
      seenBy(tool) !== state.revision &&
      remark("bad", "This has been changed outside the page. Cancel, and open it again.");
    fill(
      outcome,
      stale,
      look?.refusal && remark("bad", look.refusal),
      verdict && remark(verdict.mood ?? "", h("strong", "On this frame: "), verdict.words),
    );
  };
  return { element, drawForm, drawOutcome };
}

function sightList() {
  const { look, pack } = state;
  if (!look) return h("p.soft", state.frame ? "Looking…" : "There is no frame yet.");
  const { screen, hits, counters } = look.sight;
  const facts = [
    ["Screen", screen ?? h("span.soft", "No name yet")],
    hits.length && ["Templates", unique(hits.map((hit) => hit.name)).join(", ")],
    ...Object.entries(counters).map(([name, value]) => [name, grouped(value)]),
    look.board && ["Board", `${look.board.cells.length} rows of ${look.board.cells[0].length}`],
    ...nearMisses(look).map(([name, miss]) => ["Nearly", `${name}, ${missInWords(miss)}`]),
  ];
  const keep = () => save("kept a frame", [], state.frame.source);
  return [
    h(
      "dl.sight",
      facts.filter(Boolean).map(([name, value]) => [h("dt.soft", name), h("dd", value)]),
    ),
    look.no_text && remark("warn", `Text is not read, because ${look.no_text}. Go by pictures.`),
    !state.playing &&
      !state.frame.source.pack &&
      pack.templates.length + state.order.length > 0 &&
      button("Keep this frame as a test", keep),
  ];
}

function panel() {
  const choice = ([title, about, sign, make]) =>
    h(
      "button.choice",
      { onclick: safely(() => openTool(make)) },
      icon(sign),
      h("span", h("strong", title), h("span.help", about)),
    );
  const [choices, sight, element] = [TOOLS.map(choice), h(".part"), h("aside.panel")];
  const home = [h(".part", h("h3", "Teach"), h(".choices", choices)), sight];
  let form;
  on(["tool"], () => {
    form = state.tool && toolForm(state.tool);
    fill(element, form?.element ?? home);
  });
  on(["tool", "form"], () => form?.drawForm());
  on(["tool", "look", "revision"], () => form?.drawOutcome());
  on(["look", "frame", "playing"], () => {
    // The first six point at a frame.
    choices.slice(0, 6).forEach((it) => (it.disabled = !state.frame));
    fill(sight, h("h3", "On this frame"), sightList());
  });
  return element;
}
