// Writing a skill: advice that a model is given on every screen, or on one.

const EVERY_SCREEN = "common/basics";

async function skillTool(editing) {
  const values = {
    skill: editing ?? (state.look?.sight.screen ? `screens/${state.look.sight.screen}` : EVERY_SCREEN),
    text: "",
  };
  const file = () => fileFor(values.skill, ["md", "markdown"]);
  /** What the chosen file said, and its revision then. */
  let [read, revision] = ["", undefined];

  /** What has been typed moves with the choice, and goes after what that file says already. */
  async function choose(skill) {
    const newLines = values.text.split("\n").filter((line) => !read.split("\n").includes(line));
    const typed = (values.text.startsWith(read) ? values.text.slice(read.length) : newLines.join("\n")).trim();
    values.skill = skill;
    [revision, read] = [state.files[file()], await ask({ text: file() })];
    values.text = read + (read && typed && !read.endsWith("\n") ? "\n" : "") + typed;
  }
  await choose(values.skill);

  /** Where routing.yaml names the skills for this place, a new one must be among them. */
  function routes() {
    const [{ always, screens }, [, folder, name]] = [state.pack.routing, values.skill.match(/^(.*?)\/(.*)$/)];
    const [path, listed] = folder === "common" ? [["always"], always] : [["screens", name], own(screens, name)];
    return !editing && listed && !listed.includes(values.skill)
      ? [setKey(path, [...listed, values.skill], "routing.yaml")]
      : [];
  }

  const places = [
    [EVERY_SCREEN, "On every screen"],
    ...state.order.map((screen) => [`screens/${screen}`, `On ${screen}`]),
  ];
  return {
    title: editing ? `The skill ${editing}` : "Write a skill",
    hint: () => "A skill matters only where a model chooses what to do.",
    basis: () => state.files[file()] === revision,
    form: () => [
      !editing &&
        labelled(
          "When is it given?",
          select(
            "When is it given?",
            places,
            values.skill,
            safely((skill) => choose(skill).then(reform)),
          ),
        ),
      textField("What would you tell a new tester?", values, "text", {
        tag: "textarea",
        rows: 12,
        "data-first": "",
        placeholder: "The open level has a flag. A padlock means that a level is closed.",
      }),
    ],
    lacks: () => !values.text.trim() && "Write the advice first.",
    edits: () =>
      values.text.trim() ? [{ do: "text", file: file(), text: values.text.replace(/\n?$/, "\n") }, ...routes()] : [],
    label: () => `the skill ${values.skill}`,
    verdict({ sight: { screen } }) {
      const { always, screens } = state.pack.routing;
      const routed = [...(always ?? []), ...(own(screens, screen) ?? [])].includes(values.skill);
      if (routed || values.skill.startsWith("common/") || values.skill === `screens/${screen}`)
        return { mood: "good", words: "Given" };
      return values.skill.startsWith("screens/") ? { words: "Not given" } : null;
    },
    removal: () => editing && { label: `removed the skill ${editing}`, edits: [deleteFile(file())] },
  };
}
