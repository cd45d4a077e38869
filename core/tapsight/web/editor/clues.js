// A condition as a list of clues, each of which must hold, so that a tester can add and remove them one by one.

/** The keys under which each item must hold. Under `screen` and `any`, one will do. */
const EACH = ["template", "text", "visited"];
const BOUNDS = { at_least: "at least", at_most: "at most", is: "exactly" };

/** A value as tapsight gives it, without the keys that say nothing. */
function pruned(value) {
  if (Array.isArray(value)) return value.map(pruned);
  if (value?.constructor !== Object) return value;
  const isEmpty = (it) => it == null || (typeof it === "object" && !Object.keys(it).length);
  const entries = Object.entries(value).map(([key, inner]) => [key, pruned(inner)]);
  return Object.fromEntries(entries.filter(([, inner]) => !isEmpty(inner)));
}

/** The same as a person would write it, where one item stands for a list. */
function terse(value) {
  if (Array.isArray(value)) return value.length === 1 ? terse(value[0]) : value.map(terse);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, terse(inner)]));
}

function cluesOf(condition) {
  return Object.entries(pruned(condition ?? {})).flatMap(([key, value]) => {
    if (key === "counter") return Object.entries(value).map(([name, bounds]) => ({ counter: { [name]: bounds } }));
    return EACH.includes(key) ? value.map((item) => ({ [key]: [item] })) : [{ [key]: value }];
  });
}

function conditionOf(clues) {
  const condition = {};
  for (const [key, value] of clues.flatMap(Object.entries)) {
    if (EACH.includes(key) || key === "screen") condition[key] = [...(condition[key] ?? []), ...value];
    else if (key !== "counter") condition[key] = value;
    else
      for (const [name, bounds] of Object.entries(value))
        (condition.counter ??= {})[name] = { ...condition.counter[name], ...bounds };
  }
  return condition;
}

const CLUE_WORDS = {
  text: (texts) => `it says ${texts.map(quoted).join(" and ")}`,
  template: (names) => `it shows ${names.join(" and ")}`,
  picture: () => "it looks like its whole picture",
  board: (wanted) => `it has ${wanted ? "a" : "no"} board`,
  screen: (names) => `the screen is ${names.join(" or ")}`,
  visited: (names) => `it has been to ${names.join(" and ")}`,
  counter: (counters) =>
    Object.entries(counters)
      .flatMap(([name, bounds]) =>
        Object.entries(bounds).map(([bound, number]) => `${name} is ${BOUNDS[bound]} ${number}`),
      )
      .join(" and "),
  ask: ({ detail }) => `a model says yes to ${quoted(detail)}`,
  any: (parts) => parts.map(inWords).join(", or "),
  all: (parts) => parts.map(inWords).join(" and "),
  not: (part) => `it is not so that ${inWords(part)}`,
};

function inWords(condition) {
  return Object.entries(pruned(condition))
    .map(([key, value]) => CLUE_WORDS[key]?.(value) ?? `${key} ${value}`)
    .join(" and ");
}

const MISS_WORDS = { shape: "drawn differently", color: "in other colours", scale: "at another size" };
const missInWords = (miss) => `${MISS_WORDS[miss.reason]} (${percent(miss.score)})`;
/** Whole pictures that are further apart than this have nothing to do with each other. */
const NEAR_PICTURE = 0.7;

/** What came close to a clue that does not hold, in words, and where. */
function nearMissOf(clue, verdict, look) {
  const [miss, line, picture] = [
    new Map(nearMisses(look)).get(clue.template?.[0]),
    verdict.near_text,
    verdict.near_picture,
  ];
  if (miss) return { words: missInWords(miss), box: miss.box };
  if (line) return { words: `it reads ${quoted(line.text)}`, box: line.box };
  if (picture?.same) return { words: "another screen's picture is nearer" };
  return picture?.distance < NEAR_PICTURE ? { words: `alike, but for its ${picture.reason}` } : null;
}

/** The clues of a screen or of a mission's success, and the templates that are cut for them. */
class Clues {
  /** By template name: where its picture comes from. */
  cuts = new Map();
  #marks = [];

  constructor(condition) {
    this.list = cluesOf(condition);
  }

  /** Adds a clue, or takes it away if it is there. */
  toggle(clue) {
    const others = this.list.filter((other) => !same(other, clue));
    this.list = others.length < this.list.length ? others : [...others, clue];
  }

  /** Words and known templates are clues as they are. Anything else is cut out as a new template. */
  async point({ hit, line, box }, name) {
    if (hit) return this.toggle({ template: [hit.name] });
    if (line) return this.toggle({ text: [line.text] });
    const template = freeName(name, [...templateNames(), ...this.cuts.keys()]);
    this.cuts.set(template, await pinned(box));
    this.toggle({ template: [template] });
  }

  edits() {
    const used = [...this.cuts].filter(([name]) => this.list.some((clue) => clue.template?.[0] === name));
    return used.map(([name, cut]) => cutPicture(`templates/${name}.png`, cut));
  }

  wanted(list = this.list) {
    return { conditions: list, misses: list.flatMap((clue) => clue.template ?? []) };
  }

  element() {
    this.#marks = this.list.map(() => h("span.mark"));
    const row = (clue, index) => {
      const [cut, words] = [this.cuts.get(clue.template?.[0]), inWords(clue)];
      const remove = removeButton(words, () => (this.list.splice(index, 1), reform()));
      return h(
        "li.clue",
        this.#marks[index],
        clue.text ? wordsToEdit("it says", clue.text, 0) : h("span.grow", words),
        cut && cutout(cut),
        remove,
      );
    };
    return h("ul.clues", this.list.map(row));
  }

  /** Ticks the clues that hold on this frame, and boxes them on it. */
  draw(pen, look) {
    this.list.forEach((clue, index) => {
      const verdict = look.verdicts[index] ?? {};
      const [mood, sign] = verdict.holds
        ? ["good", "check"]
        : verdict.holds === false
          ? ["bad", "cross"]
          : ["", "dots"];
      this.#marks[index]?.setAttribute("data-mood", mood);
      if (this.#marks[index]) fill(this.#marks[index], icon(sign));
      const near = nearMissOf(clue, verdict, look);
      if (near?.box) pen.box(near.box, "change", `nearly: ${near.words}`);
      look.sight.hits.forEach((hit) => hit.name === clue.template?.[0] && pen.box(hit.box, "chosen"));
      look.marks.lines.forEach((line) => clue.text && line.text.includes(clue.text[0]) && pen.box(line.box, "chosen"));
    });
  }

  /** How near a frame comes on which they do not all hold. */
  shortfall(look, list = this.list) {
    const failed = list
      .map((clue, index) => [clue, look.verdicts[index] ?? {}])
      .filter(([, verdict]) => !verdict.holds);
    const near = failed.map(([clue, verdict]) => nearMissOf(clue, verdict, look)).find(Boolean);
    if (near && failed.length === 1) return { mood: "warn", words: `Nearly: ${near.words}` };
    const held = list.length - failed.length;
    return held > 0 ? { mood: "warn", words: `Nearly: ${held} of ${list.length} clues` } : { words: "No" };
  }
}
