// Where the frame comes from: the live game, screenshots, or the steps of a run.

/** Milliseconds between the live game's frames, and between looks at them, which cost more. */
const [LIVE_PACE, LIVE_LOOK_PACE] = [200, 800];
const PICTURES = /\.(png|jpe?g|webp|bmp)$/i;

let latestShow = 0;

/** Puts a picture on the stage: one that tapsight has, by its `source`, or a `file` of the browser's. */
async function show({ source, file, label }, isWanted = () => true) {
  const turn = ++latestShow;
  source ??= await upload(file);
  const blob = file ?? (await fetchPicture(source));
  const image = h("img", { src: URL.createObjectURL(blob) });
  await image.decode();
  if (turn !== latestShow || !isWanted()) return URL.revokeObjectURL(image.src);
  const old = state.frame;
  const frame = { source, blob, label, url: image.src, size: [image.naturalWidth, image.naturalHeight] };
  update(state.playing && same(old?.size, frame.size) ? { frame } : { frame, look: null });
  if (old) URL.revokeObjectURL(old.url);
  if (!state.playing) relook();
}

/** A box of the frame on the stage, in a form that outlasts that frame. */
async function pinned(box, { source, blob } = state.frame) {
  return { box, source: source.held ? await upload(blob) : source, url: URL.createObjectURL(blob) };
}

let isFollowing = false;

async function capture() {
  const source = await ask("capture");
  if (!same(source, state.frame?.source))
    await show({ source, label: "The game" }, () => state.playing && !pointer.isDown);
}

async function play() {
  update({ playing: true, reel: null });
  if (isFollowing) return;
  isFollowing = true;
  for (let looked = 0; state.playing; await sleep(LIVE_PACE)) {
    if (pointer.isDown) continue;
    // A game that is covered or restarting comes back by itself, and meanwhile its last frame can be taught on.
    const trouble = await capture().then(
      () => null,
      (error) => error.message,
    );
    if (trouble !== state.trouble) update({ trouble });
    if (state.look?.frame !== state.frame && !isLooking && Date.now() - looked > LIVE_LOOK_PACE) {
      looked = Date.now();
      relook();
    }
    if (trouble || document.hidden) await sleep(LIVE_LOOK_PACE);
  }
  isFollowing = false;
}

function freeze() {
  if (!state.playing) return;
  update({ playing: false, look: state.look?.frame === state.frame ? state.look : null });
  relook();
}

async function showReel(reel, at = 0) {
  update({ playing: false, reel: { ...reel, at } });
  if (reel.pictures[at]) await show(reel.pictures[at]);
}

function openScreenshots(files) {
  const pictures = files.filter((file) => PICTURES.test(file.name)).map((file) => ({ file, label: file.name }));
  if (!pictures.length) throw new Error("That is not a PNG, JPEG, WebP or BMP picture.");
  return showReel({ title: "Screenshots", pictures });
}

/** A run's events as a reel. `locate` says where a frame of it is. */
function reelOfRun(title, events, locate) {
  const steps = events.filter((it) => it.event === "step");
  const pictures = steps.map(({ number, before, candidates, choice }) => {
    const chosen = candidates.find((it) => it.id === choice?.pick.id);
    return { ...locate(before.frame), label: `Step ${number}${chosen ? `: ${chosen.label}` : ""}` };
  });
  const last = events.findLast((it) => it.event === "mission_end")?.frame ?? steps.at(-1)?.after;
  if (last) pictures.push({ ...locate(last), label: "The end" });
  return {
    title,
    pictures: pictures.filter((it) => it.source ?? it.file),
    ending: events.find((it) => it.event === "end"),
  };
}

const servedRun = async (index, title) =>
  reelOfRun(title, await ask({ run: index }), (frame) => ({ source: { run: [index, frame] } }));

/** The browser reads the run, and hands over only the frames that are shown. */
async function openRunFolder(files) {
  const inside = new Map(files.map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]));
  if (!inside.has("trace.jsonl")) throw new Error("That folder is not a run: choose the one that holds report.html.");
  // The last line of a run that was killed is cut off.
  const lines = (await inside.get("trace.jsonl").text()).split("\n").slice(0, -1);
  const title = `Run ${files[0].webkitRelativePath.split("/")[0]}`;
  const reel = reelOfRun(
    title,
    lines.map((line) => JSON.parse(line)),
    (frame) => ({ file: inside.get(frame) }),
  );
  if (!reel.pictures.length) throw new Error("That run has no frames.");
  await showReel(reel);
}

/** Lends the game to the agent, and follows its steps. */
async function tryMission(name, restart) {
  freeze();
  if (restart) await ask("restart");
  const index = await ask({ try: name });
  for (let isOver = false; !isOver; await sleep(isOver ? 0 : 2 * LIVE_PACE)) {
    await refresh();
    isOver = !state.live.trying;
    const reel = { ...(await servedRun(index, `Trying ${name}`)), trial: name };
    if (isOver || !same(reel.pictures, state.reel?.pictures))
      await showReel(reel, Math.max(0, reel.pictures.length - 1));
  }
  if (state.live.failure) throw new Error(state.live.failure);
}

async function chooseDevice() {
  const connect = async (spec) => {
    dialog.close();
    await ask({ connect: spec });
    await refresh();
    play();
  };
  const row = ({ spec, description, problem }) =>
    h(
      "button.choice",
      { onclick: safely(() => connect(spec)), disabled: problem && "" },
      h("span", h("strong", spec), h("span.help", problem ?? description)),
    );
  const dialog = h(
    "dialog",
    { onclose: () => dialog.remove() },
    h("h2", "Which game?"),
    h("p.soft", "These are the phones and windows that tapsight can see. Start your game first."),
    h(".choices", (await ask("devices")).map(row)),
    button("Cancel", () => dialog.close()),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** Opens what the command named. */
async function openFirst() {
  if (state.live.connected) return state.live.trying || play();
  if (state.screenshots.length) return showNamedScreenshots();
  if (state.runs.length) return showReel(await servedRun(0, `Run ${state.runs[0]}`));
  const [first] = savedFrames();
  if (first) await showSaved(first.file);
}

function showNamedScreenshots() {
  return showReel({
    title: "Screenshots",
    pictures: state.screenshots.map((label, screenshot) => ({ source: { screenshot }, label })),
  });
}

function showSaved(file) {
  update({ playing: false, reel: null });
  return show({ source: { pack: file }, label: "A saved frame" });
}

function takeDroppedPictures() {
  const take = (transfer) =>
    safely((event) => {
      const files = [...event[transfer].files];
      if (!files.length) return;
      event.preventDefault();
      return openScreenshots(files);
    });
  addEventListener("paste", take("clipboardData"));
  addEventListener("drop", take("dataTransfer"));
  addEventListener("dragover", (event) => event.preventDefault());
}
