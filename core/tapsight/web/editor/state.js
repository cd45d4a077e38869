// What the page shows. A part of the page names the keys that it depends on, and is drawn again when one changes.

const state = {
  // From tapsight.
  revision: 0,
  pack: null,
  files: {},
  order: [],
  problems: null,
  undo: null,
  redo: null,
  live: {},
  screenshots: [],
  runs: [],
  /** The picture on the stage: its `source`, `blob`, `url`, `size` and `label`. */
  frame: null,
  /** What the pack makes of it, with the open tool's changes. */
  look: null,
  /** Whether the stage follows the live game. */
  playing: false,
  /** Why the live game cannot be seen. */
  trouble: null,
  /** The pictures that can be stepped through, such as a run's: `title`, `pictures`, `at` and `ending`. */
  reel: null,
  tool: null,
};

const listeners = [];

function on(keys, draw) {
  listeners.push({ keys, draw });
  draw();
}

function update(changes) {
  Object.assign(state, changes);
  listeners.filter(({ keys }) => keys.some((key) => key in changes)).forEach(({ draw }) => draw());
}

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Takes in what has changed in the pack's folder, whoever changed it. */
async function refresh() {
  const { pack, files, order, ...rest } = await ask({ state: { revision: state.revision } });
  if (rest.revision < state.revision) return;
  const news = Object.fromEntries(Object.entries(rest).filter(([key, value]) => !same(value, state[key])));
  update(pack ? { pack, files, order, ...news } : news);
}

/** How long good news stays. Bad news stays until it is closed. */
const NOTICE_TIME = 5000;
const notices = h(".notices", { role: "status" });

function tell(text, mood = "good") {
  const close = iconButton("cross", "Close", () => notice.remove());
  const notice = h(".notice", { "data-mood": mood }, h("span.grow", text[0].toUpperCase() + text.slice(1)), close);
  fill(notices, notice);
  if (mood === "good") setTimeout(() => notice.remove(), NOTICE_TIME);
}

/** A handler that tells of its failure. */
function safely(act) {
  return async (...given) => {
    try {
      await act(...given);
    } catch (error) {
      tell(error.message, "bad");
    }
  };
}

/** Writes `edits` to the pack. `frame` is kept as a case, and `seen` is the revision that the edits rest on. */
async function save(label, edits, frame = null, seen = state.revision) {
  try {
    await ask({ save: { label, edits, frame, seen } });
  } finally {
    await refresh();
  }
  tell(`Saved: ${label}.`);
}
