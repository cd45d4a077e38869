// The outline of the run: its missions, their goals, and a row for each step.

const KINDS = { swap: "Swap", tap: "Tap", drag: "Drag", key: "Key", wait: "Wait", none: "No input" };
const TIME_PARTS = ["perception", "agent", "chooser", "trace"];
const EFFECT_MOODS = { accepted: "good", new_screen: "good", changed: "good", refused: "bad", withheld: "bad" };

const run = { header: null, steps: [], missions: [], notes: [], end: null, taken: 0, sheets: 0, grew: -Infinity };

/** Names the array that `report/outline.rs` writes. */
function stepRow([number, kind, label, screen, by, reason, effect, guarded, notes, seconds, time, usage, frame]) {
  const mood = EFFECT_MOODS[effect] ?? (kind === "wait" ? "plain" : "warn");
  return {
    number, kind, screen, by, reason, effect, guarded, seconds, time, usage, frame, mood,
    label: label ?? "no choice",
    trouble: mood === "bad" || mood === "warn" || notes > 0,
    tokens: usage[1] + usage[2],
    mission: run.missions.at(-1),
  };
}

function takeEntry(entry) {
  const mission = run.missions.at(-1);
  if (Array.isArray(entry)) {
    run.steps.push(stepRow(entry));
    if (mission) mission.last = run.steps.length;
  } else if (entry.event === "mission") {
    run.missions.push({ ...entry, first: run.steps.length + 1, last: run.steps.length, goals: [], end: null, deeds: [] });
  } else if (entry.event === "goal") mission?.goals.push(entry);
  else if (entry.event === "mission_end" && mission) mission.end = entry;
  else if (["script", "task", "control"].includes(entry.event)) mission?.deeds.push(entry);
  else if (entry.event === "note") run.notes.push(entry.text);
  else if (entry.event === "end") run.end = entry;
}

/** Takes in what has been written since the last call, and says whether there was anything. */
async function refreshRun() {
  const latest = await loadPiece("latest");
  if (!latest) return false;
  const isFirst = !run.header;
  const isAnother = !isFirst && (latest.header.started !== run.header.started || latest.sheets < run.sheets);
  if (isAnother) return location.reload();
  const names = Array.from({ length: latest.sheets - run.sheets }, (_, at) => `outline-${run.sheets + at + 1}`);
  const sheets = await Promise.all(names.map(loadPiece));
  if (sheets.includes(null)) return false;
  // `taken` counts the entries that follow the last full sheet.
  const fresh = [...sheets.flat(), ...latest.entries].slice(run.taken);
  fresh.forEach(takeEntry);
  Object.assign(run, { header: latest.header, sheets: latest.sheets, taken: latest.entries.length });
  if (fresh.length && !isFirst) run.grew = performance.now();
  return isFirst || fresh.length > 0;
}

const missionMood = ({ end }) => (!end ? "warn" : end.passed ? "good" : "bad");
const missionName = ({ name, attempt }) => (attempt > 1 ? `${name}, try ${attempt}` : name);
const kindTone = (kind) => ({ "--tone": `var(--${kind})` });
const effectBadge = ({ mood, effect }) => h("span.badge", { "data-mood": mood }, spaced(effect));
const moodIcon = (mood) => icon({ good: "check", bad: "cross" }[mood] ?? "dots");
