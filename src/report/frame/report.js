// The report's drawings and its tables for the chosen case.

const HEIGHT = lines[2][lines[2].length - 1];
const isPlane = lines[1].length === 1;

/** @type {(Scope & {name: string})[]} */
const scopes = [
  ...(isPlane ? [] : [{ ...WHOLE, name: "3D" }]),
  ...[1, 0].flatMap((axis) => (isPlane && axis === 0 ? [] : lineNames[axis].map((name, index) => ({ axis, index, name: `Gridline ${name}` })))),
  ...(isPlane ? [] : lines[2].slice(1).map((_, below) => ({ axis: 2, index: below + 1, name: `Level ${below + 1}` }))),
];

/** @param {string} id @param {string[]} names @param {number} chosen @param {() => void} changed */
function menu(id, names, chosen, changed) {
  const select = /** @type {HTMLSelectElement} */ (element(id));
  select.append(...names.map((name) => new Option(name)));
  select.selectedIndex = chosen;
  select.addEventListener("change", changed);
  return select;
}

/** @param {string} parent @param {string} caption */
function figure(parent, caption) {
  const holder = element(parent).appendChild(document.createElement("figure"));
  const canvas = holder.appendChild(document.createElement("canvas"));
  holder.appendChild(document.createElement("figcaption")).textContent = caption;
  return canvas;
}

/** @param {string} id @param {string[]} headings @param {(string | number)[][]} body */
function fillTable(id, headings, body) {
  const table = document.createElement("table");
  [headings, ...body].forEach((cells, index) => {
    const row = table.appendChild(document.createElement("tr"));
    for (const text of cells) row.appendChild(document.createElement(index ? "td" : "th")).textContent = String(text);
    row.firstElementChild?.classList.add("text");
  });
  element(id).replaceChildren(table);
}

/** @param {View} view */
function drawPlan(view) {
  const level = view.scope.index;
  /** @param {{corners: number[]}} item */
  const below = (item) => joints[item.corners[item.corners.length - 1]].spot[2] === level;
  view.structure(INK);
  for (const wall of walls.filter(below)) view.path(wall.corners.map((joint) => joints[joint].at), "#c98a2b", "", 6);
  for (const member of members.filter(below)) {
    const [mark, top] = [String(member.section + 1), member.to];
    if (member.role === COLUMN) {
      view.path([-1, 1].map((side) => plus(top, member.axes[1], (side * REACH) / 4)), INK, "", 4);
      view.label(top, mark, RED, [9, -9]);
    } else if (member.role === GIRDER) {
      view.label(between(member.from, top, 0.5), mark, BLUE, member.axes[0][0] ? [0, -8] : [8, 0]);
      member.pinned.forEach((pinned, end) => pinned && view.label(between(member.from, top, end ? 0.84 : 0.16), "○"));
    } else {
      view.path([member.from, top].map((end) => plus(end, member.axes[2], REACH / 4)), "#2e8b57", "", 2);
      view.label(plus(between(member.from, top, 0.5), member.axes[2], REACH * 0.8), mark, "#2e8b57");
    }
  }
  for (const { corners, plate } of cells.filter((cell) => cell.plate >= 0 && view.sees(cell))) {
    view.label(between(joints[corners[0]].at, joints[corners[2]].at, 0.5), number(scene.thicknesses[plate], scales.movement), "#5b6875");
  }
}

/** One plan for each run of like floors. */
function addPlans() {
  const floors = lines[2].map(() => "");
  /** @param {{corners: number[]}} item @param {unknown[]} what */
  const note = ({ corners }, ...what) => {
    floors[joints[corners[corners.length - 1]].spot[2]] += [corners.map((joint) => joints[joint].name), what].join();
  };
  members.forEach((member) => note(member, member.section, member.pinned, member.turn, member.toMidspan));
  cells.forEach((cell) => note(cell, cell.plate));
  walls.forEach((wall) => note(wall));
  const slab = cells.some((cell) => cell.plate >= 0) ? `; slab thickness in ${scales.movement.symbol}` : "";
  for (let first = 1, last = 1; first < floors.length; first = ++last) {
    while (floors[last + 1] === floors[first]) last++;
    const name = first === last ? `Level ${first}` : `Levels ${first} to ${last}`;
    new View(figure("plans", name + slab), drawPlan).show({ axis: 2, index: first });
  }
}

/** @param {View} view */
function drawMarks(view) {
  view.structure(INK);
  for (const member of members) view.label(between(member.from, member.to, 0.4), String(member.section + 1), BLUE);
}

/** @param {View} view */
function drawLoads(view) {
  view.structure(FAINT);
  /** @type {[number, Point, string, string][]} */
  const labels = [];
  const pressure = largest(loads.slabs.map((row) => row[1]));
  for (const [cell, value] of loads.slabs.filter(([cell]) => view.sees(cells[cell]))) {
    const centre = between(joints[cells[cell].corners[0]].at, joints[cells[cell].corners[2]].at, 0.5);
    const tail = plus(centre, [0, 0, REACH], value / pressure);
    view.arrow(tail, centre, BLUE);
    labels.push([value, tail, `${number(value, scales.pressure, 3)} ${scales.pressure.symbol}`, BLUE]);
  }
  const line = largest(loads.members.flatMap((row) => row.slice(3)));
  for (const [member, a, b, p, q] of loads.members.filter(([member]) => view.sees(members[member]))) {
    const [start, end] = [a, b].map((share) => between(members[member].from, members[member].to, share));
    const tops = [plus(end, [0, 0, REACH / 2], q / line), plus(start, [0, 0, REACH / 2], p / line)];
    view.path([start, end, ...tops], "", "#2e8b5740");
    labels.push([q, between(tops[0], tops[1], p === q ? 0.5 : 0), `${number(q, scales.line_load, 3)} ${scales.line_load.symbol}`, "#21693f"]);
  }
  const force = largest(loads.joints.flatMap((row) => row.slice(1)));
  for (const [joint, ...parts] of loads.joints.filter(([joint]) => view.sees({ corners: [joint] }))) {
    parts.forEach((part, axis) => {
      const tail = joints[joint].at.map((v, k) => v - (k === axis ? Math.sign(part) * REACH * (0.4 + (0.6 * Math.abs(part)) / force) : 0));
      view.arrow(tail, joints[joint].at, RED);
      if (axis !== view.scope.axis) labels.push([part, tail, `${number(Math.abs(part), scales.force, 3)} ${scales.force.symbol}`, RED]);
    });
  }
  // In 3D each value is written once, at its highest place.
  const written = new Set();
  for (const [value, point, text, colour] of labels.reverse()) {
    const wanted = value !== 0 && (view.scope.axis >= 0 || (!written.has(text) && written.size < 16));
    if (wanted && view.label(point, text, colour, [0, -8])) written.add(text);
  }
  view.caption("Loads, apart from self-weight: on slabs in blue, on girders in green and on joints in red.");
}

/** Draws members bent between their joints, and gives the magnification.
 * @param {View} view @param {number[][]} moved @param {Results} [results] */
function drawShape(view, moved, results) {
  view.structure("#d5dbe1");
  const sags = results ? Array.from(stations, (_, station) => results.at(station, 6)) : [];
  const sway = largest(moved.flatMap((joint) => joint.slice(0, 2)));
  const sag = Math.max(largest(sags), largest(moved.map((joint) => joint[2])));
  const times = Math.min(Math.max(REACH, HEIGHT / 15) / sway, (0.6 * REACH) / sag, 1e9);
  for (const member of members.filter(view.sees)) {
    const [a, b] = member.corners.map((joint) => moved[joint]);
    const points = [];
    if (results && member.role !== COLUMN) {
      for (let station = member.first; station < member.last; station++) {
        const share = stations[station] / member.length;
        points.push(plus(between(member.from, member.to, share), [...between(a, b, share).slice(0, 2), sags[station]], times));
      }
    } else {
      // A cubic that leaves each rigid end at that joint's rotation.
      const chord = plus(b, a, -1);
      const [near, far] = [a, b].map((end, k) =>
        member.pinned[k] ? [0, 0, 0] : plus(cross(end.slice(3), plus(member.to, member.from, -1)), chord, -1));
      for (let t = 0; t <= 1; t += 0.125) {
        const shift = plus(plus(between(a, b, t), near, t * (1 - t) ** 2), far, -t * t * (1 - t));
        points.push(plus(between(member.from, member.to, t), shift, times));
      }
    }
    view.path(points, BLUE, "", 1.2 * view.stroke);
  }
  return times;
}

/** A member's diagram as distances and values, through its peaks. @param {Member} member @param {number} force */
function diagram(member, force) {
  /** @type {number[][]} */
  const points = [];
  for (let station = member.first; station < member.last; station++) points.push([stations[station], results.at(station, force)]);
  const inner = results.peaks(member, force).filter(([, at]) => points.every(([other]) => Math.abs(at - other) > 1e-4));
  return [...points, ...inner.map(([value, at]) => [at, value])].sort((a, b) => a[0] - b[0]);
}

/** @param {View} view */
function drawForces(view) {
  const [force, shown] = [forceMenu.selectedIndex, members.filter(view.sees)];
  const peaks = shown.flatMap((member) => results.peaks(member, force).map(([value, at]) => ({ member, value, at })));
  const [most, scale] = [largest(peaks.map((peak) => peak.value)), scaleOf(force)];
  const times = most > 1e-6 * scale.factor ? ((force > 3 ? -1 : 1) * REACH) / most : 0;
  // In a flat view, every diagram is laid into the picture.
  /** @param {Member} member */
  const outward = (member) => {
    const own = member.axes[force === 2 || force === 4 ? 2 : 1];
    const hidden = view.scope.axis >= 0 && Math.abs(own[view.scope.axis]) > 0.7;
    return hidden ? member.axes[force === 2 || force === 4 ? 1 : 2] : own;
  };
  /** @param {Member} member @param {number} at @param {number} value */
  const place = (member, at, value) => plus(between(member.from, member.to, at / member.length), outward(member), times * value);
  view.structure("#7d8a97");
  for (const member of shown) {
    for (const [clip, colour] of /** @type {const} */ ([[Math.max, BLUE], [Math.min, RED]])) {
      const points = diagram(member, force).flatMap(([at, value], k, all) => {
        const [before, was] = all[k - 1] ?? [at, value];
        const zero = was * value < 0 ? [place(member, before + ((at - before) * was) / (was - value), 0)] : [];
        return [...zero, place(member, at, clip(value, 0))];
      });
      view.path([member.from, ...points, member.to], "", `${colour}55`);
    }
  }
  view.path([chosen.from, chosen.to], view.sees(chosen) ? "#e69500" : "", "", 3);
  peaks.sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  for (const { member, value, at } of peaks.slice(0, view.scope.axis < 0 ? 12 * view.lens[0] ** 2 : 1500)) {
    const inside = Math.min(Math.max(at, 0.13 * member.length), 0.87 * member.length);
    if (times && Math.abs(value) > 0.03 * most) view.label(place(member, inside, value), number(value, scale, 3), value < 0 ? RED : BLUE);
  }
  const worst = peaks[0] && `; the largest here is ${number(peaks[0].value, scale)} in ${peaks[0].member.name}`;
  view.caption(`${FORCES[force]} in ${scale.symbol}, positive in blue and negative in red${worst ?? ""}.`);
}

/** One of the chosen member's six diagrams. @param {View} view @param {number} force */
function drawDiagram(view, force) {
  const [peaks, scale] = [results.peaks(chosen, force), scaleOf(force)];
  const { clientWidth: width, clientHeight: height } = view.canvas;
  const most = Math.max(largest(peaks.map(([value]) => value)), 1e-4 * scale.factor) * (force > 3 ? -1 : 1);
  view.project = ([at, value]) => [30 + ((width - 60) * at) / chosen.length, height / 2 - ((height / 2 - 20) * value) / most];
  view.path([[0, 0], ...diagram(chosen, force), [chosen.length, 0], [0, 0]], BLUE, `${BLUE}30`);
  for (const [value, at] of peaks) view.label([at, value], number(value, scale), INK, [0, value / most < 0 ? 9 : -9]);
  const [low, high] = peaks.map(([value, at]) => `${number(value, scale)} at ${number(at, scales.length, 3)} ${scales.length.symbol}`);
  view.caption(`${FORCES[force]} (${scale.symbol}): ${low} to ${high}`);
}

function showMember() {
  element("member-name").textContent = `Member ${chosen.name}: ${scene.sections[chosen.section]}`;
  for (const view of diagrams) view.render();
  forcesView.show(scopes[sliceMenu.selectedIndex]);
}

/** @param {MouseEvent} event */
function pickMember({ offsetX: x, offsetY: y }) {
  /** @param {Member} member */
  const distance = (member) => {
    const [[a, b], [c, d]] = [member.from, member.to].map(forcesView.project);
    const t = Math.max(0.1, Math.min(0.9, ((x - a) * (c - a) + (y - b) * (d - b)) / ((c - a) ** 2 + (d - b) ** 2)));
    return Math.hypot(a + t * (c - a) - x, b + t * (d - b) - y);
  };
  if (forcesView.dragged) return;
  chosen = members.filter(forcesView.sees).reduce((best, member) => (distance(member) < distance(best) ? member : best), chosen);
  showMember();
}

/** @param {Outcome} outcome */
function fillTables(outcome) {
  const { movement, force } = scales;
  const drift = ["X", "Y"].flatMap((axis) => [`Drift ${axis} (${movement.symbol})`, "Ratio", "At"]);
  const stories = outcome.stories.map((row, index) => [
    index + 1,
    ...row.map((value, k) => (typeof value === "string" ? value : number(value, k < 6 ? movement : force))),
  ]);
  fillTable("drifts", ["Story", ...drift, `Shear X (${force.symbol})`, `Shear Y (${force.symbol})`], stories.reverse());
  const global = ["FX", "FY", "FZ", "MX", "MY", "MZ"].map((name, k) => `${name} (${scaleOf(k).symbol})`);
  /** @param {string} name @param {number[]} values */
  const row = (name, values) => [name, ...values.map((value, k) => number(value, scaleOf(k)))];
  const reactions = rows(unpack(outcome.reactions), 6).map((values, joint) => row(joints[joint].name, values));
  const sums = [row(`All supports${walls.length ? ", with those under walls" : ""}, about A1`, outcome.base)];
  fillTable("reactions", ["Support", ...global], [...sums, ...(outcome.applied ? [row("Applied load", outcome.applied)] : []), ...reactions]);
  const piers = rows(unpack(outcome.piers), 6).map((values, k) => row(scene.piers[k].join(", story "), values));
  if (piers.length) fillTable("piers", ["Pier, at its foot and about its centroid", ...global], piers);
}

function showCase() {
  const outcome = scene.outcomes[caseMenu.selectedIndex];
  [results, loads] = [resultsOf(caseMenu.selectedIndex), loadsOf(outcome)];
  element("caption").textContent = outcome.caption;
  fillTables(outcome);
  showScope();
  showMember();
}

function showScope() {
  for (const view of [loadsView, shapeView]) view.show(scopes[scopeMenu.selectedIndex]);
}

const first = scene.first ?? 0;
let [results, loads] = [resultsOf(first), loadsOf(scene.outcomes[first])];
/** @param {Member} member */
const bending = (member) => (member.role === GIRDER ? largest(results.peaks(member, 5).map(([value]) => value)) : 0);
let chosen = members.reduce((worst, member) => (bending(member) > bending(worst) ? member : worst));

const scopeNames = scopes.map((scope) => scope.name);
const throughChosen = scopes.findIndex(({ axis, index }) => axis >= 0 && chosen.corners.every((j) => joints[j].spot[axis] === index));
const caseMenu = menu("case", scene.outcomes.map((outcome) => outcome.name), first, showCase);
const scopeMenu = menu("scope", scopeNames, 0, showScope);
const sliceMenu = menu("slice", scopeNames, throughChosen, showMember);
const forceMenu = menu("force", FORCES, 5, showMember);

const loadsView = new View(element("loads"), drawLoads);
const shapeView = new View(element("deflected"), (view) => {
  view.caption(`Deflected shape, magnified ${Number(drawShape(view, results.moved, results).toPrecision(2))} times.`);
});
const forcesView = new View(element("forces"), drawForces);
forcesView.canvas.addEventListener("click", pickMember);
const diagrams = [5, 1, 0, 4, 2, 3].map((force) => new View(figure("member", ""), (view) => drawDiagram(view, force)));

new View(element("model"), (view) => view.structure(INK)).show(scopes[0]);
if (isPlane) new View(figure("plans", "Elevation"), drawMarks).show(scopes[0]);
else addPlans();
scene.modes.forEach((mode, index) => {
  const moved = rows(unpack(mode.moved), 6);
  new View(figure("modes", `Mode ${index + 1}, ${mode.period.toPrecision(3)} s`), (view) => drawShape(view, moved)).show(scopes[0]);
});
showCase();
