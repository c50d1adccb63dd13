// A drawing on a canvas, seen in 3D, in plan or in elevation.

/** The whole building (axis -1), or the plane of one gridline or level. @typedef {{axis: number, index: number}} Scope */

/** @type {Scope} */
const WHOLE = { axis: -1, index: 0 };
const [INK, FAINT, BLUE, RED] = ["#1c2733", "#b4bec8", "#1f66b3", "#c0392b"];
/** The yaw and pitch that look at a plane of constant X, Y or Z. */
const FACING = [[-Math.PI / 2, 0], [0, 0], [0, Math.PI / 2]];

/** The length of the largest load arrow, diagram or deflection: a share of a typical story or bay. */
const REACH = 0.4 * Math.min(...lines.filter((axis) => axis.length > 1).map((axis) => (axis[axis.length - 1] - axis[0]) / (axis.length - 1)));

class View {
  /** @param {HTMLElement} canvas @param {(view: View) => void} draw */
  constructor(canvas, draw) {
    this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.draw = draw;
    this.scope = WHOLE;
    this.turn = [-0.5, 0.42];
    /** The zoom, and the shift in pixels that keeps its centre still. */
    this.lens = [1, 0, 0];
    /** @type {(point: Point) => number[]} */
    this.project = (point) => point;
    /** @type {number[][]} */
    this.labelled = [];
    this.dragged = false;
    new ResizeObserver(() => this.render()).observe(canvas);
    canvas.addEventListener("pointerdown", () => (this.dragged = false));
    canvas.addEventListener("pointermove", (event) => event.buttons === 1 && this.drag(event.movementX, event.movementY));
    canvas.addEventListener("wheel", (event) => event.ctrlKey && this.zoom(event), { passive: false });
  }

  /** @param {number} dx @param {number} dy */
  drag(dx, dy) {
    this.dragged ||= dx !== 0 || dy !== 0;
    if (this.scope.axis < 0) this.turn = [this.turn[0] + dx / 150, Math.max(0, Math.min(1.5, this.turn[1] + dy / 150))];
    else if (this.lens[0] > 1) this.lens = [this.lens[0], this.lens[1] + dx, this.lens[2] + dy];
    this.render();
  }

  /** @param {WheelEvent} event */
  zoom(event) {
    event.preventDefault();
    const [[zoom, x, y], by] = [this.lens, event.deltaY < 0 ? 1.25 : 0.8];
    const moved = [event.offsetX + by * (x - event.offsetX), event.offsetY + by * (y - event.offsetY)];
    this.lens = zoom * by > 1 ? [zoom * by, ...moved] : [1, 0, 0];
    this.render();
  }

  /** @param {Scope} scope */
  show(scope) {
    if (scope !== this.scope) this.lens = [1, 0, 0];
    this.scope = scope;
    this.render();
  }

  /** @param {{corners: number[]}} item */
  sees = (item) => this.scope.axis < 0 || item.corners.every((j) => joints[j].spot[this.scope.axis] === this.scope.index);

  /** The width of a member's line, which thins out as a 3D view gets crowded. */
  get stroke() {
    return this.scope.axis < 0 ? Math.min(1, this.lens[0] * Math.max(0.12, 1000 / members.length)) : 1;
  }

  render() {
    const { canvas, pen } = this;
    const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, Math.max(2, devicePixelRatio)];
    [canvas.width, canvas.height, this.labelled] = [width * ratio, height * ratio, []];
    pen.scale(ratio, ratio);
    Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    const [yaw, pitch] = FACING[this.scope.axis] ?? this.turn;
    const [cos, sin, flat, steep] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
    /** @param {Point} point */
    const seen = ([x, y, z]) => [x * cos - y * sin, -z * flat - (x * sin + y * cos) * steep];
    const bounds = lines.map((axis, k) => [axis[0] - (k < 2 ? REACH / 2 : 0), axis[axis.length - 1] + REACH / 2]);
    const box = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => seen(bounds.map((ends, k) => ends[(n >> k) & 1])));
    const [xs, ys] = [0, 1].map((k) => [Math.min(...box.map((p) => p[k])), Math.max(...box.map((p) => p[k]))]);
    const margin = Math.min(this.scope.axis < 0 ? 44 : 80, height / 3);
    const scale = Math.min((width - margin - 30) / (xs[1] - xs[0]), (height - margin) / (ys[1] - ys[0]));
    const [zoom, left, top] = this.lens;
    this.project = (point) => {
      const [x, y] = seen(point);
      const [u, v] = [width / 2 + scale * (x - (xs[0] + xs[1]) / 2), height / 2 + scale * (y - (ys[0] + ys[1]) / 2)];
      return [left + zoom * u, top + zoom * v];
    };
    this.draw(this);
  }

  /** @param {Point[]} points @param {string} stroke @param {string} fill @param {number} width */
  path(points, stroke, fill = "", width = 1) {
    const { pen } = this;
    pen.beginPath();
    for (const [x, y] of points.map(this.project)) pen.lineTo(x, y);
    Object.assign(pen, { strokeStyle: stroke, fillStyle: fill, lineWidth: width });
    if (fill) pen.fill();
    if (stroke) pen.stroke();
  }

  /** Writes text near a point, unless it would cover earlier text, and says whether it did.
   * @param {Point} point @param {string} text @param {string} colour @param {number[]} shift */
  label(point, text, colour = INK, shift = [0, 0]) {
    const { pen } = this;
    const [[x, y], half] = [this.project(point).map((part, k) => part + shift[k]), pen.measureText(text).width / 2 + 2];
    if (this.labelled.some(([u, v, other]) => Math.abs(u - x) < half + other && Math.abs(v - y) < 12)) return false;
    this.labelled.push([x, y, half]);
    Object.assign(pen, { strokeStyle: "#fffd", lineWidth: 3, fillStyle: colour });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    return true;
  }

  /** An arrow that ends at `tip`. @param {Point} tail @param {Point} tip @param {string} colour */
  arrow(tail, tip, colour) {
    const { pen } = this;
    const [[x, y], [u, v]] = [tail, tip].map(this.project);
    if (Math.hypot(u - x, v - y) < 2) return;
    this.path([tail, tip], colour, "", 1.2);
    const angle = Math.atan2(y - v, x - u);
    pen.beginPath();
    pen.moveTo(u, v);
    for (const side of [-0.4, 0.4]) pen.lineTo(u + 6 * Math.cos(angle + side), v + 6 * Math.sin(angle + side));
    pen.fillStyle = colour;
    pen.fill();
  }

  /** The gridline and level names, the supports, the panels and the members. @param {string} colour */
  structure(colour) {
    const { axis, index } = this.scope;
    const origin = lines.map((along, k) => along[k === axis ? index : 0]);
    for (const k of [0, 1, 2].filter((k) => k !== axis && lines[k].length > 1 && (k < 2 || axis >= 0))) {
      const below = axis === 2 ? k === 0 : k < 2;
      const start = axis < 0 && k === 1 ? [lines[0][lines[0].length - 1], origin[1], 0] : origin;
      const shift = below ? [axis < 0 ? 16 * k - 6 : 0, axis < 0 ? 16 : 30] : [-44, 0];
      lines[k].forEach((line, n) => this.label(start.map((v, j) => (j === k ? line : v)), lineNames[k]?.[n] ?? `L${n}`, "#5b6875", shift));
      for (let n = 1; axis >= 0 && n < lines[k].length; n++) {
        const [a, b] = lines[k].slice(n - 1, n + 1);
        const size = `${number(b - a, scales.length)} ${scales.length.symbol}`;
        this.label(start.map((v, j) => (j === k ? (a + b) / 2 : v)), size, "#8793a0", shift);
      }
    }
    /** @param {{corners: number[]}} panel */
    const outline = (panel) => panel.corners.map((joint) => joints[joint].at);
    const tint = axis < 0 ? "#8fa6bd1c" : "#8fa6bd30";
    for (const cell of cells) if (cell.plate >= 0 && this.sees(cell)) this.path(outline(cell), "", tint);
    for (const wall of walls.filter(this.sees)) this.path(outline(wall), "", "#c98a2b50");
    for (const member of members.filter(this.sees)) this.path([member.from, member.to], colour, "", this.stroke);
    scene.fixed.forEach((fixed, joint) => this.sees({ corners: [joint] }) && this.label(joints[joint].at, fixed ? "▬" : "▲", INK, [0, 3]));
  }

  /** @param {string} text */
  caption(text) {
    const caption = this.canvas.nextElementSibling;
    if (caption) caption.textContent = text;
  }
}
