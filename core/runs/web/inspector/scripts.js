// The scripts of a mission with their code and errors, the tasks that they served, and the keys that were tried.

/** A script that failed is open, with the line that it failed on marked. */
function scriptRun({ name, source, written, output, error, steps: [first, last] }) {
  const blamed = error?.startsWith(`${name}:`) && parseInt(error.slice(name.length + 1));
  const line = (text, at) => h("li", { "data-mood": at + 1 === blamed && "bad" }, text);
  return h(
    "details.script",
    { open: Boolean(error) && "" },
    h(
      "summary.row",
      h("span.badge", { "data-mood": error ? "bad" : "good" }, error ? "failed" : "ran"),
      h("span.grow.cut", name, h("span.soft", written ? " · written by the model" : "")),
      last >= first && h("a.soft", linkTo(first), counted(last - first + 1, "step")),
    ),
    error && h("p.remark", { "data-mood": "bad" }, error),
    h("ol.code", source.trimEnd().split("\n").map(line)),
    output.length > 0 && h("pre.code", { title: "What it printed" }, output.join("\n")),
  );
}

function taskPart({ task, check, done, reason, learnt, frame, step }, scripts) {
  const mood = done ? "good" : "bad";
  return h(
    "section.task",
    h(
      ".grow",
      h(".row", h("h2.grow", task), h("span.badge", { "data-mood": mood }, done ? "done" : "failed")),
      h("p.soft", reason, learnt && `; kept as the skill ${learnt[0]}`),
      scripts,
    ),
    proof(frame, step, mood, check),
  );
}

function triedKeys(controls) {
  const row = ({ key, did, step }) => [h("dt", h("a", linkTo(step, { frames: "after" }), key)), h("dd.soft", did)];
  const title = h("summary.row", `${counted(controls.length, "key")} tried`);
  return controls.length > 0 && h("details.script", title, h("dl", controls.map(row)));
}

/** A task comes after its scripts. */
function scriptsAndTasks(deeds) {
  const [tasks, scripts] = [[], []];
  for (const deed of deeds) {
    if (deed.event === "script") scripts.push(scriptRun(deed));
    if (deed.event === "task") tasks.push(taskPart(deed, scripts.splice(0)));
  }
  return [triedKeys(deeds.filter((deed) => deed.event === "control")), tasks, scripts];
}
