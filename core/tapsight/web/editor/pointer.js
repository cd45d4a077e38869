// Clicks and drags on the frame. They go to the open tool, or with none to the live game.

/** In pixels of the page: how far a click may stray, and how near an edge takes hold of it. */
const [SLIP, GRIP] = [4, 7];
/** In pixels of the frame. Anything smaller cannot be found again. */
const LEAST_SIDE = 6;

const holds = ([x, y, width, height], [atX, atY]) => atX >= x && atX < x + width && atY >= y && atY < y + height;
const middle = ([x, y, width, height]) => [x + width / 2, y + height / 2];

/** Whether two boxes share over half of their joint area. Only one template is found in such a place. */
function isSamePlace(a, b) {
  const [across, down] = [0, 1].map(
    (axis) => Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis]),
  );
  return across > 0 && down > 0 && 3 * across * down > a[2] * a[3] + b[2] * b[3];
}

/** The smallest template, line of text and button under a point, and the box of the best of them. */
function thingAt(look, at) {
  const area = ({ box }) => box[2] * box[3];
  const under = (things) => things.filter((it) => holds(it.box, at)).sort((a, b) => area(a) - area(b))[0];
  const [hit, mark] = [under(look.sight.hits), under(look.marks.marks)];
  const lines = look.marks.lines.filter((line) => /[\p{L}\p{N}]/u.test(line.text));
  const line = under(lines) ?? (mark?.text ? lines.find((it) => holds(mark.box, middle(it.box))) : undefined);
  return { at, hit, mark, line, box: (hit ?? mark ?? line)?.box };
}

/** The open tool, unless the game is being played to try that tool's change on other screens. */
const pointingTool = () => (state.tool?.point && (!state.playing || state.tool.followsGame) ? state.tool : null);

const pointer = {
  isDown: false,

  attach(stage) {
    const frame = stage.element.firstChild;
    const place = (event) => {
      const { left, top, width } = frame.getBoundingClientRect();
      this.scale = width / stage.size[0];
      return [event.clientX - left, event.clientY - top].map((own, axis) =>
        clamp(own / this.scale, 0, stage.size[axis] - 0.01),
      );
    };
    frame.onpointerdown = (event) => {
      if (event.button !== 0 || !state.frame) return;
      frame.setPointerCapture(event.pointerId);
      const from = place(event);
      Object.assign(this, { isDown: true, isDrag: false, from, grip: this.gripAt(from) });
    };
    frame.onpointermove = (event) => {
      const [at, pen] = [place(event), stage.layer("pointer")];
      if (!this.isDown) return this.hover(pen, at, frame);
      this.isDrag ||= Math.hypot(at[0] - this.from[0], at[1] - this.from[1]) * this.scale > SLIP;
      if (this.isDrag && pointingTool())
        (state.tool.drawDrag ?? ((pen, box) => pen.box(box, "chosen")))(pen, this.boxTo(at, stage.size));
      else if (this.isDrag && state.playing) pen.arrow(this.from, at, "chosen");
    };
    frame.onpointerup = safely(async (event) => {
      if (!this.isDown) return;
      stage.layer("pointer");
      try {
        await this.release(place(event), stage.size);
      } finally {
        this.isDown = false;
      }
    });
    frame.onpointercancel = () => (this.isDown = false);
    frame.onpointerleave = () => state.frame && stage.layer("pointer");
  },

  /** Which edges of the tool's box are at this point: left, top, right and bottom. Inside it, all of them. */
  gripAt(at) {
    const [box, reach] = [pointingTool()?.box?.(), GRIP / this.scale];
    if (!box || !holds([box[0] - reach, box[1] - reach, box[2] + 2 * reach, box[3] + 2 * reach], at)) return null;
    const edges = [box[0], box[1], box[0] + box[2], box[1] + box[3]];
    const held = edges.map((edge, side) => Math.abs(edge - at[side % 2]) < Math.min(reach, box[2 + (side % 2)] / 3));
    if (held.includes(true)) return { edges, held };
    return holds(box, at) ? { edges, held: held.fill(true) } : null;
  },

  boxTo(at, size) {
    const { edges, held } = this.grip ?? { edges: [...this.from, ...this.from], held: [false, false, true, true] };
    const moved = (edge, side) => edge + (held[side] ? at[side % 2] - this.from[side % 2] : 0);
    const [left, top, right, bottom] = edges.map((edge, side) =>
      Math.round(clamp(moved(edge, side), 0, size[side % 2])),
    );
    return [Math.min(left, right), Math.min(top, bottom), Math.abs(right - left), Math.abs(bottom - top)];
  },

  hover(pen, at, frame) {
    const [left, top, right, bottom] = this.gripAt(at)?.held ?? [];
    const compass = `${top ? "n" : bottom ? "s" : ""}${left ? "w" : right ? "e" : ""}`;
    const usual = pointingTool() ? "crosshair" : state.playing ? "pointer" : "default";
    frame.style.cursor = left && right ? "move" : compass ? `${compass}-resize` : usual;
    const thing = pointingTool() && state.look && !compass && thingAt(state.look, at);
    const box = thing && (state.tool.hover ? state.tool.hover(thing) : thing.box);
    if (box) pen.box(box, "mark");
  },

  async release(at, size) {
    const tool = pointingTool();
    if (!tool) {
      if (state.playing)
        await ask({ act: this.isDrag ? { type: "drag", from: this.from, to: at } : { type: "tap", at } });
      return;
    }
    const box = this.boxTo(at, size);
    if (this.isDrag && Math.min(box[2], box[3]) < LEAST_SIDE)
      throw new Error("That box is too small. Zoom in, and draw it again.");
    const look = await freshLook();
    const pointed = this.isDrag
      ? { box, isDrag: true, hit: look.sight.hits.find((hit) => isSamePlace(hit.box, box)) }
      : thingAt(look, at);
    if (!pointed.box && !tool.takesAnyPoint)
      throw new Error("Nothing stands out there. Drag a box around what you mean.");
    fill(notices);
    await tool.point(pointed, look);
    reform();
  },
};
