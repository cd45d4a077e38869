// Puts the page together, and keeps it up with the pack's folder.

/** Milliseconds between looks for changes that were made outside. */
const POLL = 1000;

const turnBack = (way) =>
  safely(async () => {
    const label = state[way];
    if (!label) return;
    await ask(way).finally(refresh);
    tell(`${way === "undo" ? "Undone" : "Done again"}: ${label}.`);
  });

function header() {
  const [name, undo, redo] = [
    h("h1.cut"),
    button([icon("undo"), "Undo"], turnBack("undo")),
    button([icon("redo"), "Redo"], turnBack("redo")),
  ];
  on(["pack", "undo", "redo"], () => {
    document.title = `${state.pack.manifest.name || "Pack"} · tapsight`;
    fill(name, state.pack.manifest.name || "Pack");
    Object.assign(undo, { disabled: !state.undo, title: state.undo ?? "" });
    Object.assign(redo, { disabled: !state.redo, title: state.redo ?? "" });
  });
  return h(
    "header",
    name,
    h("span.soft.grow", "tapsight pack editor"),
    undo,
    redo,
    iconButton("theme", "Light or dark", switchTheme),
  );
}

function problems() {
  const element = h(".problems", { role: "alert", "data-mood": "bad" });
  on(["problems"], () => {
    element.hidden = !state.problems;
    fill(
      element,
      h("strong", "The pack's files have problems. Nothing can be saved until they are mended in a text editor."),
      h("p", state.problems),
    );
  });
  return element;
}

/** The keys that go to the live game. Tab stays the page's. */
const GAME_KEYS = /^(.|Enter|Escape|Backspace|Arrow\w+|Page\w+)$/u;

function keys(event) {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (state.playing && !state.tool && event.target === document.body && isPlain && GAME_KEYS.test(event.key)) {
    event.preventDefault();
    return ask({ act: { type: "key", key: event.key === " " ? "space" : event.key.toLowerCase() } });
  }
  const isTyping = event.target.matches("input, textarea");
  if (event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && !isTyping && !state.tool)
    turnBack(event.shiftKey ? "redo" : "undo")();
}

async function main() {
  document.body.append(notices);
  await refresh();
  document.body.prepend(h(".app", header(), problems(), h("main", contents(), viewer(), panel())));
  on(["pack"], relook);
  addEventListener("keydown", safely(keys));
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
  takeDroppedPictures();
  safely(openFirst)();
  for (;;) {
    await sleep(POLL);
    if (!document.hidden) await refresh();
  }
}

safely(main)();
