// The verdict, and why.

/** A run counts as going on for so many milliseconds after it last wrote. A slow model's step fits. */
const LIVELY_FOR = 30000;

function verdict() {
  const { end } = run;
  if (end?.passed) return ["Passed", "good", end.reason];
  if (end && ["unmet", "error"].includes(end.stop)) return ["Could not run", "warn", end.reason];
  // A play-test's round judges a play that stopped early, and that is often no failure.
  if (run.header.task === "play-test" && end && end.stop !== "lost") return ["Unfinished", "warn", end.reason];
  if (end) return ["Failed", "bad", end.reason];
  if (performance.now() - run.grew < LIVELY_FOR) return ["Running", "plain", "new steps appear as they are made"];
  return ["Unfinished", "warn", "it has no end: it was killed, or is still going on"];
}

function header(help) {
  const [badge, title, why, figures] = [h("span.badge.verdict"), h("h1.cut"), h("p.soft.why"), h(".figures")];
  const figure = (value, name) => h("span", h("b", value), h("span.soft", name));
  watch(["run", "clock"], () => {
    const [word, mood, reason] = verdict();
    const name = [run.header.pack, run.header.task].filter(Boolean).join(" · ") || "Free play";
    const goals = run.missions.flatMap((mission) => mission.goals);
    const tokens = sum(run.steps, (row) => row.tokens);
    document.title = `${word}: ${name}`;
    badge.dataset.mood = mood;
    fill(badge, moodIcon(mood), word);
    fill(title, name);
    fill(why, reason).title = reason;
    fill(
      figures,
      goals.length > 0 && figure(`${sum(goals, (goal) => goal.met)} of ${goals.length}`, "goals"),
      figure(grouped(run.steps.length), "steps"),
      figure(duration(1000 * sum(run.steps, (row) => row.seconds)), "of play"),
      tokens > 0 && figure(grouped(tokens), "tokens"),
    );
  });
  const tools = [iconButton("theme", "Light or dark (T)", switchTheme), iconButton("keys", "Keys (?)", help)];
  return h("header", badge, h(".grow", title, why), figures, h("nav.row", tabs("view", ["steps", "summary"]), tools));
}
