// The left of the page: all that the pack holds. A dot marks what is on this frame, and a click opens its tool.

/** A list longer than this is cut until it is asked for, since each row fetches a picture. */
const SHORT_LIST = 40;

/** Each group is a title and its rows. A row has a `name`, `open`, and maybe a `picture`, a `note` and `isHere`. */
function groups() {
  const { manifest, templates, galleries, pieces, missions, skills } = state.pack;
  const template = (name) => ({
    name,
    picture: filesOf(templates, name)[0],
    note: roleOf(name),
    open: () => templateTool(name),
    isHere: (sight) => sight.hits.some((hit) => hit.name === name),
  });
  const pictured = (pictures, open) =>
    unique(pictures.map((it) => it.name)).map((name) => ({
      name,
      picture: filesOf(pictures, name)[0],
      open: () => open(name),
    }));
  const isForbidden = (name) => roleOf(name) === "forbidden";
  const words = Object.entries(manifest.guards).flatMap(([guard, { text }]) =>
    text.map((words) => ({ name: quoted(words), open: () => forbiddenWordsTool(guard, words) })),
  );
  return [
    [
      "Screens",
      state.order.map((name) => ({ name, open: () => screenTool(name), isHere: (sight) => sight.screen === name })),
    ],
    ["Missions", Object.keys(missions).map((name) => ({ name, open: () => missionTool(name) }))],
    [
      "Counters",
      Object.keys(manifest.counters).map((name) => ({
        name,
        open: () => counterTool(name),
        isHere: (sight) => Object.hasOwn(sight.counters, name),
      })),
    ],
    [
      "Forbidden",
      [
        ...templateNames()
          .filter(isForbidden)
          .map((name) => ({ ...template(name), note: null })),
        ...words,
      ],
    ],
    [
      "Templates",
      templateNames()
        .filter((name) => !isForbidden(name))
        .map(template),
    ],
    ...Object.entries(galleries).map(([gallery, pictures]) => [
      gallery,
      pictured(pictures, (name) => characterTool(gallery, name)),
    ]),
    [
      "Boards",
      savedFrames()
        .filter(({ file }) => file.startsWith("boards/"))
        .map(({ file }, index) => ({
          name: `Taught board ${index + 1}`,
          picture: file,
          open: () => showSaved(file).then(boardTool),
        })),
    ],
    ["Pieces", pictured(pieces, pieceTool)],
    ["Skills", Object.keys(skills).map((name) => ({ name, open: () => skillTool(name) }))],
  ].filter(([, rows]) => rows.length);
}

function contents() {
  const [element, dots, whole] = [h("nav.contents", { "aria-label": "In this pack" }), [], new Set()];
  const row = ({ name, picture, note, open, isHere }) => {
    const dot = h("span.here", { title: "On this frame" });
    dots.push([dot, isHere]);
    const parts = [picture && packImage(picture), h("span.cut.grow", name), note && h("span.help", note), dot];
    return h("li", h("button.thing", { "aria-label": name, onclick: safely(() => openTool(open)) }, parts));
  };
  const group = ([title, rows]) => {
    const isCut = rows.length > SHORT_LIST && !whole.has(title);
    const more =
      isCut && button(`Show all ${grouped(rows.length)}`, () => (whole.add(title), update({ listing: true })));
    return h(".part", h("h3", title), h("ul", rows.slice(0, isCut ? SHORT_LIST : undefined).map(row)), more);
  };
  on(["pack", "listing"], () => {
    dots.length = 0;
    const all = groups().map(group);
    fill(
      element,
      all.length
        ? all
        : h(
            ".part",
            h("h3", "In this pack"),
            h("p.soft", "Nothing yet. What you teach is listed here. Start by naming the first screen."),
          ),
    );
  });
  on(["pack", "listing", "look"], () =>
    dots.forEach(([dot, isHere]) => (dot.hidden = !(state.look && isHere?.(state.look.sight)))),
  );
  return element;
}
