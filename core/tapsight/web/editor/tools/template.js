// Cropping a template, and forbidding a button, which is a template that is never tapped.

const ROLES = [
  ["button", "A button that may be tapped"],
  ["progress", "Leads on: Play, Next, Retry"],
  ["close", "Closes an offer, an ad or a dialog"],
  ["back", "Goes back"],
  ["level", "An open level"],
  ["tutorial", "Moves a tutorial on"],
  ["pointer", "A hand or arrow that says what to do"],
  ["lock", "A padlock: what is under it is closed"],
  ["sign", "Only something to look for"],
  ["forbidden", "Must never be tapped"],
];
/** The pack's guard for the words that are forbidden here. */
const WORDS_GUARD = "never-tap";
const USUAL_THRESHOLD = 0.8;

/** The one box that a tool cuts out. It stays with the frame that it was drawn on, so other frames can be tried. */
class Cut {
  async take({ box }) {
    this.picture = await pinned(box);
  }

  isHere() {
    return Boolean(this.picture) && same(this.picture.source, state.frame?.source);
  }

  box = () => (this.isHere() ? this.picture.box : null);
  element = () => this.picture && h(".look.new", cutout(this.picture));
  edits = (file) => (this.picture ? [cutPicture(file, this.picture)] : []);
}

/** The line of text that is pointed at, or that lies in a box which was drawn. */
const lineIn = ({ line, box }, look) => line ?? look.marks.lines.find((it) => holds(box, middle(it.box)));

function templateVerdict(look, name) {
  const [hits, miss] = [
    look.sight.hits.filter((hit) => hit.name === name),
    nearMisses(look).find(([own]) => own === name),
  ];
  if (hits.length) return { mood: "good", words: `Found ${hits.length > 1 ? `${hits.length} times` : "once"}` };
  return miss ? { mood: "warn", words: `Nearly: ${missInWords(miss[1])}` } : { words: "Not found" };
}

function drawTemplate(pen, look, name, tone) {
  look.sight.hits.forEach((hit) => hit.name === name && pen.box(hit.box, tone, percent(hit.score)));
  nearMisses(look).forEach(([, miss]) => pen.box(miss.box, "change", `nearly: ${missInWords(miss)}`));
}

function templateTool(editing) {
  const spec = (name) => own(state.pack.manifest.templates, name);
  const old = { role: "sign", screens: [], ...(editing && spec(editing)) };
  const [cut, strictness] = [new Cut(), Math.round(100 * (old.threshold ?? USUAL_THRESHOLD))];
  const values = {
    name: editing ?? "",
    role: editing ? old.role : "button",
    only: old.screens.join(", "),
    strictness,
    replace: false,
  };
  const name = () => nameFrom(values.name, templateNames()) || freeName(UNNAMED, templateNames());
  /** A template that is found where the box is already. */
  let twin;
  const looks = () => filesOf(state.pack.templates, name());

  const edits = () => {
    if (!editing && !cut.picture) return [];
    const replaced = values.replace && cut.picture ? looks() : [];
    const pictures = [
      ...replaced.map(deleteFile),
      ...cut.edits(replaced.length ? `templates/${name()}.png` : nextPicture("templates", name())),
    ];
    if (!editing && looks().length) return pictures;
    const set = (key, value) => setKey(["templates", name(), key], value);
    const changes = [
      values.role !== old.role && set("role", values.role),
      values.only !== old.screens.join(", ") && set("screens", values.only || null),
      Number(values.strictness) !== strictness && set("threshold", values.strictness / 100),
    ];
    return [...pictures, ...changes.filter(Boolean)];
  };

  return {
    title: editing ? `The template ${editing}` : "Crop a template",
    hint: () =>
      cut.box()
        ? "Drag the box or its edges to adjust it. Keep out of it whatever changes."
        : editing
          ? "If it looks different here, drag a box around it."
          : "Click a button, or drag a box around what you want found.",
    basis: () => editing && spec(editing),
    box: cut.box,
    async point(thing, look) {
      await cut.take(thing);
      twin = thing.hit?.name;
      values.name ||= freeName(slug(lineIn(thing, look)?.text ?? ""), templateNames());
    },
    form: () => [
      h(".wrap", editing && looksOf(looks()), cut.element()),
      twin &&
        twin !== editing &&
        remark("warn", `The pack knows this as ${twin} already, and only one template is found in a place.`),
      editing && cut.picture && checkField("Replace the old picture: the art has changed", values, "replace"),
      !editing &&
        textField("Name", values, "name", {
          "data-first": "",
          placeholder: "play",
          help: "Give a name that exists, and this becomes another look of that template.",
        }),
      selectField("What is it for?", values, "role", ROLES),
      selectField("Where does it count?", values, "only", [
        ["", "On every screen"],
        ...unique([old.screens.join(", "), ...state.order])
          .filter(Boolean)
          .map((it) => [it, `Only on ${it}`]),
      ]),
      textField("How exact must a match be?", values, "strictness", {
        type: "range",
        min: 60,
        max: 99,
        help: "Move it right if look-alikes are found, and left if it is missed.",
      }),
    ],
    lacks: () =>
      !editing &&
      (!cut.picture ? "First click the button, or drag a box around it." : !slug(values.name) && "Type a name for it."),
    edits,
    label: () => `the template ${name()}`,
    frame: () => cut.picture?.source,
    wanted: () => ({ misses: [name()] }),
    draw: (pen, look) => drawTemplate(pen, look, name(), "hit"),
    verdict: (look) => (editing || cut.picture) && templateVerdict(look, name()),
    removal: () =>
      editing && {
        name: editing,
        label: `removed the template ${editing}`,
        edits: [setKey(["templates", editing]), ...looks().map(deleteFile)],
      },
  };
}

function forbidTool() {
  const [cut, values] = [new Cut(), { name: "", words: "", byWords: true }];
  /** A template that the pack has, where that was clicked. */
  let known = null;
  const name = () => known ?? freeName(slug(values.name) || UNNAMED, templateNames());
  const words = () => (values.byWords && /[\p{L}\p{N}]/u.test(values.words) ? [values.words] : []);
  const edits = () => {
    if (!cut.picture) return [];
    const texts = unique([...(state.pack.manifest.guards[WORDS_GUARD]?.text ?? []), ...words()]);
    const guard = words().map(() => setKey(["guards", WORDS_GUARD, "text"], texts));
    return [
      ...(known ? [] : cut.edits(`templates/${name()}.png`)),
      setKey(["templates", name(), "role"], "forbidden"),
      ...guard,
    ];
  };
  return {
    title: "Forbid a button",
    tone: "removed",
    hint: () => "Click the button that must never be tapped, or drag a box around it.",
    box: cut.box,
    async point(thing, look) {
      await cut.take(thing);
      known = templateNames().includes(thing.hit?.name) ? thing.hit.name : null;
      values.words = lineIn(thing, look)?.text ?? "";
      values.name = known ?? (slug(values.words) || values.name);
    },
    form: () => [
      h(
        "p.soft",
        "Buying, ads, deleting and cheat menus are guarded already. Add what else would spoil a test, such as Quit.",
      ),
      cut.element(),
      cut.picture && !known && textField("Name", values, "name", { "data-first": "", placeholder: "quit" }),
      values.words && checkField(`Also forbid whatever says ${quoted(values.words)}`, values, "byWords"),
    ],
    lacks: () =>
      !cut.picture ? "First click the button, or drag a box around it." : !slug(values.name) && "Type a name for it.",
    edits,
    label: () => `forbade ${name()}`,
    frame: () => cut.picture?.source,
    wanted: () => ({ misses: [name()], conditions: words().map((text) => ({ text: [text] })) }),
    draw: (pen, look) => drawTemplate(pen, look, name(), "removed"),
    verdict(look) {
      const verdict = cut.picture && templateVerdict(look, name());
      return verdict && verdict.mood !== "good" && look.verdicts[0]?.holds
        ? { mood: "good", words: "Found by its words" }
        : verdict;
    },
  };
}

function forbiddenWordsTool(guard, words) {
  const spec = () => pruned(state.pack.manifest.guards[guard] ?? {});
  const rest = () => pruned({ ...spec(), text: spec().text?.filter((other) => other !== words) });
  return {
    title: `Forbidden words`,
    hint: () => "Whatever says these words is never tapped.",
    basis: spec,
    form: () => h("p", `Whatever says ${quoted(words)} is never tapped, unless a mission allows the guard ${guard}.`),
    edits: () => [],
    wanted: () => ({ conditions: [{ text: [words] }] }),
    verdict: (look) => (look.verdicts[0]?.holds ? { mood: "good", words: "Found" } : { words: "Not found" }),
    removal: () => ({
      label: `allowed ${quoted(words)} again`,
      edits: [setKey(["guards", guard], Object.keys(rest()).length ? rest() : null)],
    }),
  };
}
