// One step in words: the choice and its reason, the candidates, what was seen, and the cost.

const CHOOSERS = {
  policy: "The built-in policy",
  model: "The model",
  memory: "The model's earlier answer",
  host: "The host",
  fallback: "The fallback",
  person: "A person",
};
const REMOVER_MOODS = { guard: "bad", advisory: "warn", screen: "plain" };
/** The most candidates that a reason for removal shows before it is opened. */
const UNFOLDED = 3;

function part(title, ...children) {
  return h("section.part", h("h3", title), children);
}

/** Pairs of a name and a value. One with no value is left out. */
function facts(pairs) {
  return h("dl", pairs.filter(([, value]) => value).map(([name, value]) => [h("dt.soft", name), h("dd", value)]));
}

/** A bar in which each of `parts`, a name and an amount, has its share, over a key. */
function shares(parts, format) {
  const tone = (at) => ({ "--tone": `var(--part-${at})` });
  const piece = ([, amount], at) => amount > 0 && h("span", { style: { ...tone(at), flex: `${amount * 1000}` } });
  const key = ([name, amount], at) =>
    h("li.row", h("span.dot", { style: tone(at) }), h("span.grow.soft", name), format(amount));
  return [h(".shares", parts.map(piece)), h("ul.key", parts.map(key))];
}

const timeShares = (time) => shares(TIME_PARTS.map((name, at) => [name, time[at]]), duration);

function describeAction({ type, at, from, to, key, text }) {
  const point = (xy) => xy && `(${xy.map(Math.round).join(", ")})`;
  // What was typed may be a password.
  const typed = text != null && counted([...text].length, "character");
  return [spaced(type), point(at ?? from), to && `to ${point(to)}`, key, typed].filter(Boolean).join(" ");
}

function candidateRow({ id, label, box, origin, certainty, removed }, step, viewer) {
  const [point, leave] = [() => viewer.point(box), () => viewer.point(null)];
  const pointing = { tabindex: 0, onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave };
  return h(
    "li.candidate.row",
    { ...pointing, "aria-current": id === step.choice?.pick.id && "true" },
    !removed && h("span.id", id),
    h(".grow", label),
    h("span.soft.origin", `${origin} ${percent(certainty)}`),
  );
}

/** The removed candidates, in a group for each reason. A long group is folded. */
function removals(step, viewer) {
  const removed = step.candidates.filter((it) => it.removed);
  const groups = Map.groupBy(removed, (it) => `${it.removed.name}: ${it.removed.why}`);
  const group = (members) => {
    const { by, name, why } = members[0].removed;
    const badge = h("span.badge", { "data-mood": REMOVER_MOODS[by], title: by }, name);
    return h(
      "details.removal",
      { open: members.length <= UNFOLDED && "" },
      h("summary.row", badge, h("span.grow.soft", why), h("span.id", members.length)),
      h("ul", members.map((it) => candidateRow(it, step, viewer))),
    );
  };
  return removed.length > 0 && part(`Removed (${removed.length})`, [...groups.values()].map(group));
}

function seen({ screen, screen_id, size, board, marks, hits, values }) {
  const cells = board?.cells.flat() ?? [];
  const unsure = sum(cells, (cell) => cell.confidence < SURE_CELL);
  return facts([
    ["Screen", `${screen ?? "unnamed"} (no. ${screen_id}), ${size.join(" × ")}`],
    ["Board", board && `${board.cells.length} × ${board.cells[0]?.length}, ${counted(unsure, "unsure cell")}`],
    ["Marks", marks && `${marks.marks.length}${marks.cut ? `, and ${marks.cut} more were cut` : ""}`],
    ["Text", marks?.lines.map((line) => line.text).join(" · ")],
    ["Hits", [...new Set(hits.map(([name]) => name))].join(", ")],
    ...Object.entries(values).map(([name, value]) => [name, value === null ? "not read" : JSON.stringify(value)]),
  ]);
}

function copyLink({ currentTarget: button }) {
  navigator.clipboard?.writeText(new URL(address(), location.href)).then(
    () => fill(button, icon("check")),
    () => fill(button, icon("cross")),
  );
}

function stepHeading(row) {
  const place = [`Step ${row.number}`, row.mission && missionName(row.mission)].filter(Boolean).join(" · ");
  const link = location.protocol !== "about:" && iconButton("link", "Copy a link to this step", copyLink);
  return h(
    "section.part",
    h(".row", h("h3.grow", place), effectBadge(row), link),
    h("h2", row.label),
    row.by && h("blockquote", h(".soft", `${CHOOSERS[row.by]} chose it`), h("p.reason", row.reason)),
  );
}

/** `step` is null where the report has only the step's row. */
function stepDetails(row, step, viewer) {
  if (!step) return [stepHeading(row), part("Left out", h("p", "The rest of this step is in the run's own report."))];
  const [calls, input, output] = row.usage;
  const offered = step.candidates.filter((it) => !it.removed);
  const remarks = (title, mood, texts) =>
    texts.length > 0 && part(title, texts.map((text) => h("p.remark", { "data-mood": mood }, text)));
  return [
    stepHeading(row),
    remarks("Notes", "bad", step.notes),
    remarks("Advisories", "warn", step.advisories),
    part(`Candidates (${offered.length})`, h("ul", offered.map((it) => candidateRow(it, step, viewer)))),
    removals(step, viewer),
    part(
      "Time and tokens",
      timeShares(row.time),
      facts([
        ["Sent", step.actions.map(describeAction).join(", ") || "nothing"],
        ["Took", `${duration(step.seconds * 1000)}, from ${duration(step.at * 1000)}`],
        ["Model", calls ? `${counted(calls, "call")}, ${grouped(input)} tokens in, ${grouped(output)} out` : "not asked"],
      ]),
    ),
    part("Seen", seen(step.before)),
  ];
}
