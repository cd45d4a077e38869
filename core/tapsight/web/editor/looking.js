// Has tapsight look at the frame, and then at each saved frame, through the pack as the open tool would leave it.
// One look is under way at a time, and a newer wish overtakes the rest.

/** Templates whose near misses are asked for at once. More would keep a newer wish waiting. */
const MISSES_AT_ONCE = 4;

/** By file: `before`, the look through the saved pack, and `look`, that with the tool's changes. */
const savedLooks = new Map();
let [isLooking, isStale] = [false, false];

async function relook() {
  isStale = true;
  if (isLooking || !state.pack) return;
  isLooking = true;
  document.body.ariaBusy = "true";
  try {
    while (isStale) {
      isStale = false;
      await lookAtAll();
    }
  } catch (error) {
    tell(error.message, "bad");
  }
  isLooking = false;
  document.body.ariaBusy = "false";
}

async function lookAtAll() {
  const { frame, tool, revision } = state;
  await tool?.prepare?.();
  let [edits, wanted, refusal] = [tool?.edits() ?? [], tool?.wanted?.() ?? {}, null];
  const lookAt = (source, more) => ask({ look: { frame: source, edits, wanted: { ...wanted, ...more } } });
  if (frame) {
    const look = await lookAt(frame.source, tool?.wantedHere?.()).catch((error) => {
      [edits, wanted, refusal] = [[], {}, error.message];
      return lookAt(frame.source);
    });
    if (state.tool !== tool) return;
    // A live game has moved on by now, and is close enough to be drawn on.
    if (state.frame === frame || state.playing) update({ look: { ...look, frame, refusal } });
  }
  const question = JSON.stringify([revision, edits, wanted]);
  for (const { file } of savedFrames()) {
    if (isStale) return;
    const known = savedLooks.get(file);
    if (known?.question === question) continue;
    const source = { pack: file };
    const plainly = () => ask({ look: { frame: source, edits: [] } }).catch(() => null);
    const before = known?.revision === revision ? known.before : await plainly();
    const look = tool ? await lookAt(source).catch(() => null) : before;
    savedLooks.set(file, { question, revision, before, look, tool });
    update({ savedLooks });
  }
  if (frame && !tool && !state.playing) await findMisses();
}

async function findMisses() {
  const { look } = state;
  const absent = templateNames().filter((name) => look?.sight.hits.every((hit) => hit.name !== name));
  while (absent.length && !isStale) {
    const wanted = { misses: absent.splice(0, MISSES_AT_ONCE) };
    Object.assign(look.misses, (await ask({ look: { frame: look.frame.source, edits: [], wanted } })).misses);
    if (state.look === look) update({ look });
  }
}

/** What is on the frame that is on the stage, which a live game may have changed since the last look. */
async function freshLook() {
  const { frame, look } = state;
  return look?.frame === frame ? look : ask({ look: { frame: frame.source, edits: [] } });
}
