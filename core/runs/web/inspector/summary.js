// The goals with the frames that proved them, and where the time and the tokens went.

/** Rows in each ranking. */
const RANKED = 6;

/** A frame with a caption. It opens the step after which the frame was taken. */
function proof(frame, step, mood, text) {
  const picture = h("img", { loading: "lazy", alt: "" });
  showFrame(picture, frame);
  const caption = h(".row", moodIcon(mood), h("span.grow", text), h("span.soft.origin", `step ${step}`));
  return h("a.proof", { ...linkTo(step, { frames: step ? "after" : "before" }), "data-mood": mood }, picture, caption);
}

function missionCard(mission) {
  const { end, goals, first, last } = mission;
  const mood = missionMood(mission);
  const proofs = goals.map((goal) => proof(goal.frame, goal.step, goal.met ? "good" : "bad", goal.condition));
  if (end?.frame && !goals.length) proofs.push(proof(end.frame, last, mood, "the last frame"));
  return h(
    "section.card",
    h(
      ".row",
      h("a.grow", linkTo(first), h("h2", missionName(mission))),
      h("span.soft", counted(last - first + 1, "step"), end && `, ${duration(end.seconds * 1000)}`),
      h("span.badge", { "data-mood": mood }, end ? spaced(end.stop) : "unfinished"),
    ),
    h("p", mission.goal),
    end && h("p.soft", end.reason),
    scriptsAndTasks(mission.deeds),
    h(".proofs", proofs),
  );
}

/** The steps grouped by `name`, with the largest sums of `amount` first. Each leads to its costliest step. */
function ranking(title, name, amount, format) {
  const groups = new Map();
  for (const row of run.steps) {
    const group = groups.get(name(row)) ?? { name: name(row), total: 0, top: row };
    group.total += amount(row);
    if (amount(row) > amount(group.top)) group.top = row;
    groups.set(group.name, group);
  }
  const ranked = [...groups.values()].filter((it) => it.total > 0).sort((a, b) => b.total - a.total);
  const line = ({ name, total, top }) => {
    const style = { "--share": percent(total / ranked[0].total) };
    return h("a.rank.row", { ...linkTo(top.number), style }, h("span.grow.cut", name), format(total));
  };
  const rest = ranked.slice(RANKED);
  const more = rest.length > 0 && h("p.soft", `${grouped(rest.length)} more: ${format(sum(rest, (it) => it.total))}`);
  return ranked.length > 0 && part(title, ranked.slice(0, RANKED).map(line), more);
}

function totals() {
  const { steps, header, notes } = run;
  const total = (amount) => sum(steps, amount);
  const [calls, input, output] = [0, 1, 2].map((at) => total((row) => row.usage[at]));
  const time = TIME_PARTS.map((name, at) => run.end?.time[name] ?? total((row) => row.time[at]));
  const [screen, step] = [(row) => row.screen ?? "unnamed", (row) => `${row.number} · ${row.label}`];
  const [played, tokens] = [(row) => row.seconds * 1000, (row) => row.tokens];
  const swaps = total((row) => row.kind === "swap" && row.effect !== "withheld");
  const about = facts([
    ["Verdict", verdict()[2]],
    ["Started", new Date(header.started * 1000).toLocaleString()],
    ["Swaps", swaps && `${total((row) => row.effect === "accepted")} of ${swaps} accepted`],
    ["Model", header.model ?? "none"],
    ["Calls", calls && `${grouped(calls)}, on ${counted(total(FLAGS.model.has), "step")}`],
    ["tapsight", header.tapsight],
  ]);
  return [
    h(".card", part("Run", about, notes.map((text) => h("p.remark", { "data-mood": "warn" }, text)))),
    h(
      ".card",
      part("Working time", timeShares(time)),
      ranking("Time of play by screen", screen, played, duration),
      ranking("Slowest steps", step, (row) => sum(row.time), duration),
    ),
    input + output > 0 &&
      h(
        ".card",
        part("Tokens", shares([["in", input], ["out", output]], grouped)),
        ranking("Tokens by screen", screen, tokens, grouped),
        ranking("Tokens by mission", (row) => row.mission?.name ?? "none", tokens, grouped),
      ),
  ];
}

/** It is built only while it is in sight. */
function summary() {
  const element = h("main.summary");
  watch(["view", "run"], () => {
    element.hidden = state.view !== "summary";
    if (!element.hidden) fill(element, h(".missions", run.missions.map(missionCard)), h(".totals", totals()));
  });
  return element;
}
