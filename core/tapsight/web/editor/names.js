// The names of things, and the files that hold them.

const MAX_NAME = 60;

/** What a tester typed, as a name that is also a file's on every system. */
function slug(words) {
  const letters = words
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-");
  return [...letters]
    .slice(0, MAX_NAME)
    .join("")
    .replace(/^-+|-+$/g, "");
}

const quoted = (text) => `“${text}”`;
const unique = (items) => [...new Set(items)];
const own = (things, name) => (Object.hasOwn(things, name) ? things[name] : undefined);
const templateNames = () => unique(state.pack.templates.map((picture) => picture.name));
const filesOf = (pictures, name) => (pictures ?? []).filter((it) => it.name === name).map((it) => it.file);
const roleOf = (name) => own(state.pack.manifest.templates, name)?.role ?? "sign";

/** `name`, or else `name-2` and so on. */
function freeName(name, taken) {
  for (let number = 1; ; number++) {
    const candidate = number > 1 ? `${name}-${number}` : name;
    if (!taken.includes(candidate)) return candidate;
  }
}

/** The pack's file with this path and one of these endings, or else the name for a new one. */
function fileFor(path, endings) {
  return endings.map((ending) => `${path}.${ending}`).find((file) => file in state.files) ?? `${path}.${endings[0]}`;
}

/** The file for one more picture of a thing: `play.png`, and then `play@2.png`. */
function nextPicture(folder, name) {
  const stems = Object.keys(state.files).map((file) => file.replace(/\.\w+$/, ""));
  for (let look = 1; ; look++) {
    const stem = `${folder}/${name}${look > 1 ? `@${look}` : ""}`;
    if (!stems.includes(stem)) return `${stem}.png`;
  }
}

/** The frames that the pack keeps: its cases, the boards that it was taught, and its screens' pictures. */
function savedFrames() {
  const kept = Object.keys(state.files).filter((file) => /^(cases|boards)\/.*\.png$/.test(file));
  const frames = kept
    .map((file) => ({ file, note: file.replace(/png$/, "yaml") }))
    .filter((it) => it.note in state.files);
  // A screen that was named here is a case already.
  const pictures = state.pack.pictures.filter(({ name }) => !(`cases/${name}.yaml` in state.files));
  return [...frames, ...pictures.map(({ file }) => ({ file }))];
}
