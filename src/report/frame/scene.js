"use strict";
// The building and its results, decoded from the page. Everything is in m and N.

/** @typedef {number[]} Point */
/** @typedef {{symbol: string, factor: number}} Scale */
/** @typedef {{name: string, caption: string, terms: number[][], base: number[], applied: number[] | null,
 *   stories: (number | string)[][], reactions: string, piers: string}} Outcome */

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{scales: Record<string, Scale>, lines: number[][], lineNames: string[][], joints: string, fixed: boolean[],
 *   members: string, stations: string, sections: string[], thicknesses: number[], cells: string, walls: string,
 *   cases: {joints: string, members: string, slabs: string}[], outcomes: Outcome[], first: number | null,
 *   modes: {period: number, moved: string}[], piers: [string, number][]}} */
const scene = JSON.parse(element("scene").textContent ?? "");
const { scales, lines, lineNames } = scene;
const [GIRDER, COLUMN] = [0, 1];
const FORCES = ["P", "V2", "V3", "T", "M2", "M3"];

/** @param {string} text */
function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  return new Float32Array(bytes.buffer);
}

/** @param {Float32Array} values @param {number} width */
const rows = (values, width) =>
  Array.from({ length: values.length / width }, (_, row) => [...values.subarray(row * width, (row + 1) * width)]);

/** @param {Point} a @param {Point} b @param {number} times */
const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
/** @param {Point} a @param {Point} b @param {number} share */
const between = (a, b, share) => plus(a, plus(b, a, -1), share);
/** @param {Point} a @param {Point} b */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @param {Point} a */
const unit = (a) => plus([0, 0, 0], a, 1 / Math.hypot(...a));
/** The largest magnitude; the lists can be too long to spread into Math.max. @param {number[]} values */
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
/** @param {number} force */
const scaleOf = (force) => (force < 3 ? scales.force : scales.moment);

/** @param {number} si @param {Scale} scale @param {number} digits */
function number(si, scale, digits = 4) {
  const value = si / scale.factor;
  return Math.abs(value) < 1e-6 ? "0" : String(Number(value.toPrecision(digits)));
}

const joints = rows(unpack(scene.joints), 3).map((spot) => ({
  spot,
  at: spot.map((index, axis) => lines[axis][index]),
  name: lineNames[0][spot[0]] + lineNames[1][spot[1]],
}));
const stations = unpack(scene.stations);

const members = rows(unpack(scene.members), 8).map(([role, start, end, section, flags, first, last, turn], index) => {
  const [a, b] = [joints[start], joints[end]];
  const to = flags & 4 ? [(a.at[0] + b.at[0]) / 2, (a.at[1] + b.at[1]) / 2, b.at[2]] : b.at;
  const along = unit(plus(to, a.at, -1));
  const side = unit(cross(along, role === COLUMN ? [1, 0, 0] : [0, 0, 1]));
  const angle = (turn * Math.PI) / 180;
  const up = plus(plus([0, 0, 0], cross(side, along), Math.cos(angle)), side, Math.sin(angle));
  return {
    index, role, section, first, last, turn, to,
    from: a.at,
    corners: [start, end],
    pinned: [Boolean(flags & 1), Boolean(flags & 2)],
    toMidspan: Boolean(flags & 4),
    axes: [along, up, cross(along, up)],
    length: stations[last - 1],
    name: ["GCD"[role], a.name, ...(role === COLUMN ? [] : [b.name]), b.spot[2]].join("-"),
  };
});
/** @typedef {typeof members[number]} Member */

const cells = rows(unpack(scene.cells), 5).map((row) => ({ corners: row.slice(0, 4), plate: row[4] }));
const walls = rows(unpack(scene.walls), 4).map((corners) => ({ corners }));

/** An outcome's joint displacements, station values and member peaks. @param {number} index */
function resultsOf(index) {
  const values = unpack(element(`outcome-${index}`).textContent ?? "");
  const [start, end] = [6 * joints.length, 6 * joints.length + 7 * stations.length];
  return {
    moved: rows(values.subarray(0, start), 6),
    /** Value 6 is the vertical displacement. @param {number} station @param {number} force */
    at: (station, force) => values[start + 7 * station + force],
    /** The lowest and the highest, each as its value and its distance. @param {Member} member @param {number} force */
    peaks: (member, force) => rows(values.subarray(end + 24 * member.index + 4 * force).subarray(0, 4), 2),
  };
}
/** @typedef {ReturnType<typeof resultsOf>} Results */

/** An outcome's factored loads, as rows that start with an index. @param {Outcome} outcome */
function loadsOf(outcome) {
  /** @param {"joints" | "members" | "slabs"} kind @param {number} width @param {number} firstValue */
  const factored = (kind, width, firstValue) =>
    outcome.terms
      .filter(([action]) => action < scene.cases.length)
      .flatMap(([action, factor]) =>
        rows(unpack(scene.cases[action][kind]), width).map((row) => row.map((v, k) => (k < firstValue ? v : factor * v))));
  /** Sums the rows that agree before `firstValue`. @param {Parameters<typeof factored>} kind */
  const summed = (...kind) => {
    /** @type {Map<string, number[]>} */
    const sums = new Map();
    for (const row of factored(...kind)) {
      const key = row.slice(0, kind[2]).join();
      sums.set(key, sums.get(key)?.map((v, k) => (k < kind[2] ? v : v + row[k])) ?? row);
    }
    return [...sums.values()];
  };
  return { joints: summed("joints", 4, 1), members: summed("members", 5, 3), slabs: summed("slabs", 2, 1) };
}
