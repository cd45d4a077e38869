// The middle of the page: the frame, where it comes from, and what is drawn on it.

const ZOOMS = [1, 2, 4];

function zoomTabs(room) {
  const zoom = (factor) => {
    room.style.setProperty("--zoom", factor);
    [...zooms.children].forEach((choice, index) => setPressed(choice, ZOOMS[index] === factor));
  };
  const zooms = h(
    ".tabs",
    ZOOMS.map((factor) => h("button", { onclick: () => zoom(factor) }, factor > 1 ? `${factor}×` : "Fit")),
  );
  zoom(1);
  return zooms;
}

function sourceBar() {
  const bar = h(".sources.wrap");
  const [screenshot, run] = [
    chooseFiles("Open a screenshot", { accept: "image/*" }, openScreenshots),
    chooseFiles("Open a run", { folder: true }, openRunFolder),
  ];
  on(["live", "playing", "runs"], () => {
    const { live, playing, screenshots, runs } = state;
    const reels = [
      ...(screenshots.length ? [["Screenshots", showNamedScreenshots]] : []),
      ...runs.map((name, index) => [`Run ${name}`, async () => showReel(await servedRun(index, `Run ${name}`))]),
    ];
    const game = live.trying
      ? button("Stop the mission", () => ask("stop"), ".primary")
      : playing
        ? button([icon("pause"), "Freeze"], freeze)
        : live.connected && button([icon("play"), "Back to the game"], () => void play(), ".primary");
    fill(
      bar,
      game,
      playing && button("Back key", () => ask({ act: { type: "back" } })),
      playing && live.can_restart && button("Restart the game", () => ask("restart")),
      !live.trying && !playing && button(live.connected ? "Another game" : "Connect a game", chooseDevice),
      screenshot,
      run,
      reels.map(([words, open]) => button(words, open)),
    );
  });
  return bar;
}

/** The ends of a run that say nothing about the game. */
const NO_VERDICT = { unmet: "Could not start", error: "Could not run", interrupted: "Stopped" };

/** Steps through a run or several screenshots. */
function reelBar() {
  const go = safely((at) => showReel(state.reel, clamp(at, 0, state.reel.pictures.length - 1)));
  const slider = h("input.grow", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    oninput: () => go(slider.valueAsNumber),
  });
  const [title, label, ending] = [h("strong.cut"), h("span.cut.step-label"), h("div")];
  const [previous, next] = [
    ["previous", "Previous", -1],
    ["next", "Next", 1],
  ].map(([name, words, by]) => iconButton(name, words, () => go(state.reel.at + by)));
  const bar = h(".reel", h(".row", title, previous, slider, next, label), ending);
  on(["reel"], () => {
    const { reel } = state;
    if ((bar.hidden = !reel)) return;
    Object.assign(slider, { max: Math.max(0, reel.pictures.length - 1), value: reel.at });
    fill(title, reel.title);
    fill(label, reel.pictures[reel.at]?.label ?? "Starting…");
    const { passed, reason, stop } = reel.ending ?? {};
    fill(
      ending,
      reel.trial &&
        reel.ending &&
        remark(passed ? "good" : "bad", h("strong", passed ? "Passed" : (NO_VERDICT[stop] ?? "Failed")), `: ${reason}`),
    );
  });
  return bar;
}

/** With no tool open: all that the pack finds. */
function drawSight(pen, look) {
  if (look.board) pen.box(boardBox(look.board), "mark", "board");
  for (const { name, role, box } of look.sight.hits) pen.box(box, role === "forbidden" ? "removed" : "hit", name);
  for (const [name, miss] of nearMisses(look)) pen.box(miss.box, "change", `nearly ${name}`);
}

/** By what is wrong. Any busy picture has places that score a little less than this. */
const NEAR_SCORES = { shape: 0.72, color: 0.3, scale: 0 };

/** But for those that lie on a hit, which is then their look-alike. */
function nearMisses({ misses, sight }) {
  const isNear = ({ score, reason, box }) =>
    score >= NEAR_SCORES[reason] && !sight.hits.some((hit) => holds(hit.box, middle(box)));
  return Object.entries(misses).filter(([, miss]) => isNear(miss));
}

function viewer() {
  const [stage, hint] = [new Stage("The game"), h("p.hint.grow")];
  const welcome = h(
    ".welcome",
    h("h2", "Show tapsight your game"),
    h("p.soft", "Connect it, open a screenshot or a run, or drop or paste a picture here."),
  );
  const room = h(".room", stage.element, welcome);
  pointer.attach(stage);
  on(["frame", "look", "tool", "playing", "trouble", "form"], () => {
    const { frame, look, tool, playing } = state;
    [stage.element.hidden, welcome.hidden] = [!frame, Boolean(frame)];
    const trouble = playing && state.trouble && `The game cannot be seen just now (${state.trouble}).`;
    const idle = playing
      ? "The game is live: play it here, up to a screen that you want to teach."
      : "Choose what to teach, on the right.";
    const advice =
      tool?.point && !pointingTool()
        ? "Your clicks go to the game. Press Freeze to point at it again."
        : (tool?.hint() ?? idle);
    fill(hint, trouble || (frame && advice));
    hint.classList.toggle("active", Boolean(pointingTool()));
    room.classList.toggle("live", playing && !trouble);
    if (!frame) return;
    stage.show(frame.url, frame.size);
    const [pen, box] = [stage.layer("seen"), tool?.box?.()];
    if (box) pen.spotlight(box);
    if (look) (tool?.draw ?? drawSight)(pen, look);
    if (box) pen.box(box, tool.tone ?? "chosen");
  });
  return h("section.viewer", sourceBar(), reelBar(), h(".row", hint, zoomTabs(room)), room, savedStrip());
}

/** What a change would spoil on a frame that was right. */
function harm(now, before) {
  if (before.screen && now.screen !== before.screen)
    return { mood: "bad", words: now.screen ? "Would be renamed" : "Would lose its name" };
  const lost = before.hits.find(({ name }) => now.hits.every((hit) => hit.name !== name));
  return lost && { mood: "bad", words: `Would lose ${lost.name}` };
}

/** The pack's saved frames, each with what the open tool's change would find there. */
function savedStrip() {
  const [strip, cards] = [h("ul.strip"), new Map()];
  const element = h(".saved", h("h3", "Saved frames"), strip);
  on(["pack"], () => {
    cards.clear();
    const card = ({ file, note }) => {
      cards.set(file, h("span.caption"));
      const what = file.startsWith("boards/") ? "taught board" : "saved frame";
      const remove =
        note && removeButton(`this ${what}`, () => save(`removed a ${what}`, [note, file].map(deleteFile)));
      return h(
        "li.shot",
        h("button", { title: file, onclick: safely(() => showSaved(file)) }, packImage(file), cards.get(file)),
        remove,
      );
    };
    fill(strip, savedFrames().map(card));
    element.hidden = !cards.size;
  });
  on(["pack", "savedLooks", "tool"], () => {
    for (const [file, caption] of cards) {
      const { before, look, tool } = savedLooks.get(file) ?? {};
      const verdict =
        look && before && tool && tool === state.tool && (harm(look.sight, before.sight) ?? tool.verdict?.(look));
      const badge =
        verdict && h("span.badge", { "data-mood": verdict.mood ?? "", title: verdict.words }, verdict.words);
      fill(caption, h("span.cut", before ? (before.sight.screen ?? "No name") : "…"), badge);
    }
  });
  return element;
}
