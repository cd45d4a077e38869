// Teaching a board: drag the grid into place, and mark the cells that are read wrongly.

const CONTENTS = [
  ["piece", "A plain piece"],
  ["bonus", "A bonus piece"],
  ["locked", "A locked piece, which cannot move"],
  ["obstacle", "An obstacle"],
  ["hole", "No cell at all"],
];
const HAS_KIND = ["piece", "bonus", "locked"];
/** Rows and columns of a grid where no board was found, and the bounds that the reader sets. */
const [USUAL_SIDE, LEAST_CELLS, MOST_CELLS] = [8, 4, 22];

function boardBox({ lattice: { x0, y0, dx, dy }, cells }) {
  const [left, top] = [x0 - dx / 2, y0 - dy / 2].map((edge) => Math.max(0, Math.round(edge)));
  return [
    left,
    top,
    Math.round(x0 + dx * (cells[0].length - 0.5)) - left,
    Math.round(y0 + dy * (cells.length - 0.5)) - top,
  ];
}

function drawCells(pen, board) {
  LAYERS.grid.draw(pen, { before: { board } });
  LAYERS.kinds.draw(pen, { before: { board } });
}

function boardVerdict(board) {
  if (!board) return { words: "No board" };
  const unsure = board.cells.flat().filter((cell) => cell.content === "unknown" || cell.confidence < SURE_CELL).length;
  const size = `${board.cells.length} by ${board.cells[0].length}`;
  return unsure
    ? { mood: "warn", words: `${size}, ${unsure} unsure` }
    : { mood: "good", words: `${size}, every cell read` };
}

function boardTool() {
  const values = { mode: "cells", content: "piece", kind: null, newKind: "", rows: USUAL_SIDE, cols: USUAL_SIDE };
  /** The frame that is being taught, what it has been taught, and how it is then read. */
  let [frame, teaching, board, asked] = [null, null, null, null];
  const isHere = () => same(frame?.source, state.frame.source);
  const side = (count) => clamp(Math.round(count) || USUAL_SIDE, LEAST_CELLS, MOST_CELLS);
  const gridOf = (box) => ({ box, rows: side(values.rows), cols: side(values.cols) });

  async function prepare() {
    // Once something has been corrected, other frames are only tried.
    if (!isHere() && !teaching?.marks.length && !teaching?.grid) [frame, teaching] = [await pinned(null), null];
    const resized =
      teaching && board && (side(values.rows) !== board.cells.length || side(values.cols) !== board.cells[0].length);
    if (teaching?.grid || resized) teaching.grid = gridOf(teaching.grid?.box ?? boardBox(board));
    if (resized) teaching.marks = [];
    const question = JSON.stringify([frame.source, teaching]);
    if (question === asked) return;
    const answer = await ask({ board: { frame: frame.source, teaching } });
    const isFirst = !teaching;
    [teaching, board] = [teaching ?? answer.teaching, answer.board];
    asked = JSON.stringify([frame.source, teaching]);
    if (isFirst && board)
      Object.assign(values, { rows: board.cells.length, cols: board.cells[0].length, kind: board.names?.[0] });
    if (isFirst) values.mode = board ? "cells" : "grid";
    update({ form: true });
  }

  function cellAt([x, y]) {
    if (!board) return null;
    const { x0, y0, dx, dy } = board.lattice;
    const [row, col] = [Math.round((y - y0) / dy), Math.round((x - x0) / dx)].map((index) => index + 0);
    return board.cells[row]?.[col] && { cell: [row, col], box: [x0 + (col - 0.5) * dx, y0 + (row - 0.5) * dy, dx, dy] };
  }

  /** Each kind on the board, with the best of its cells as its picture. */
  function palette() {
    const pictures = new Map();
    eachCell(board, (cell, box) => {
      const merit = cell.confidence + (cell.content === "piece");
      if (cell.kind != null && merit > (pictures.get(cell.kind)?.merit ?? -1))
        pictures.set(cell.kind, { merit, box: box.map(Math.round) });
    });
    const swatch = (name, ...content) =>
      h(
        "button.swatch",
        {
          type: "button",
          "aria-label": name ?? "No kind",
          "aria-pressed": String(!slug(values.newKind) && values.kind === name),
          onclick: () => (Object.assign(values, { kind: name, newKind: "" }), reform()),
        },
        content,
      );
    const kinds = [...pictures]
      .sort(([a], [b]) => a - b)
      .map(([kind, { box }]) =>
        swatch(
          board.names[kind],
          cutout({ url: frame.url, box }),
          h("span.cut", `${cellSign({ kind })} ${board.names[kind]}`),
        ),
      );
    return h(".wrap", kinds, values.content !== "piece" && swatch(null, "No kind"));
  }

  const modeButton = (mode, words) =>
    h(
      "button",
      { type: "button", "aria-pressed": String(values.mode === mode), onclick: () => ((values.mode = mode), reform()) },
      words,
    );
  const takeBack = () => (teaching.marks.pop(), reform());

  return {
    title: "Teach the board",
    hint: () =>
      values.mode === "grid"
        ? "Drag a box over all the cells, from corner to corner. Then drag its edges until the lines run between the pieces."
        : "Choose on the right what a cell really is, and click it. Cells that look the same follow.",
    takesAnyPoint: true,
    prepare,
    box: () => (values.mode === "grid" && isHere() ? (teaching?.grid?.box ?? (board && boardBox(board))) : null),
    hover: ({ at }) => values.mode === "cells" && cellAt(at)?.box,
    drawDrag(pen, [x, y, width, height]) {
      const lines = (count, line) =>
        Array.from({ length: side(count) + 1 }, (_, index) => line(index / side(count))).join("");
      pen.path(
        lines(values.rows, (share) => `M${x} ${y + share * height}h${width}`) +
          lines(values.cols, (share) => `M${x + share * width} ${y}v${height}`),
        "mark",
      );
    },
    point({ at, box, isDrag }) {
      if (!isHere()) throw new Error("These corrections are for another frame. Save or cancel them first.");
      if (isDrag) return void ([teaching.grid, values.mode] = [gridOf(box), "grid"]);
      const { cell } = (values.mode === "cells" && cellAt(at)) || {};
      const kind = HAS_KIND.includes(values.content) ? slug(values.newKind) || values.kind : null;
      if (cell && values.content === "piece" && !kind) throw new Error("First choose which kind it is.");
      if (cell) teaching.marks.push({ cell, content: values.content, kind });
      if (cell && kind) Object.assign(values, { kind, newKind: "" });
    },
    form: () => [
      h(".tabs.wide", modeButton("grid", "1. Place the grid"), modeButton("cells", "2. Mark cells")),
      values.mode === "grid"
        ? h(
            ".row",
            ["Rows", "Columns"].map((label, axis) =>
              textField(label, values, ["rows", "cols"][axis], { type: "number", min: LEAST_CELLS, max: MOST_CELLS }),
            ),
          )
        : [
            selectField("The cell that I click is", values, "content", CONTENTS),
            HAS_KIND.includes(values.content) && [
              palette(),
              textField("Or of a new kind, called", values, "newKind", { placeholder: "orange" }),
            ],
            teaching?.marks.length > 0 &&
              h(
                ".row",
                h("span.grow", counted(teaching.marks.length, "correction")),
                button("Take back the last", takeBack),
              ),
          ],
      h(
        "p.soft",
        "Pieces that match must have the same letter. A small letter is a bonus, [A] is locked and # is an obstacle. Save once every cell is right: the whole board is learnt as it is shown.",
      ),
    ],
    lacks: () => !board && "First drag the grid over the board.",
    edits: () => (board ? [{ do: "teach", frame: frame.source, teaching }] : []),
    label: () => "taught a board",
    draw(pen, look) {
      drawCells(pen, isHere() ? board : look.board);
      const { x0, y0, dx, dy } = board?.lattice ?? {};
      if (isHere() && board)
        teaching.marks.forEach(({ cell: [row, col] }) =>
          pen.box([x0 + (col - 0.5) * dx, y0 + (row - 0.5) * dy, dx, dy], "chosen"),
        );
    },
    verdict: (look) => boardVerdict(look.frame && isHere() ? board : look.board),
  };
}
