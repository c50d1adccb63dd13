// An answer in words: what was understood and assumed, the checks, and the figures.

import { capital, counted, make } from "./dom.js";

/** @import {Answer, Check} from "./api.js" */

/** The worst first. */
const VERDICTS = ["fail", "conditional", "not_checked", "pass"];

/** A heading over its content, or nothing if there is none. @param {string} heading @param {HTMLElement[]} content */
export const part = (heading, content, className = "") =>
  content.length > 0 && make("section", { className }, make("h3", {}, heading), ...content);

/** @param {(string | Node)[][]} items */
export const list = (items) => (items.length > 0 ? [make("ul", {}, ...items.map((item) => make("li", {}, ...item)))] : []);

/** @param {string} name @param {string} value */
export const figure = (name, value) => make("p", { className: "figure" }, make("span", { className: "soft" }, name), make("span", {}, value));

/** Sets a closing source in brackets apart. @param {string} line */
function cited(line) {
  const [, text, source] = line.match(/^(.*) \[([^\]]+)\]$/s) ?? [];
  return source ? [`${text} `, make("cite", {}, source)] : [line];
}

/** Sentences become paragraphs, and the lines of a plan one picture. @param {string[]} lines */
function prose(lines) {
  const isDrawn = lines.map((line) => /^\s|^\S+ [+|]/.test(line) && !line.endsWith("."));
  return lines.flatMap((line, index) => {
    if (!isDrawn[index]) return /** @type {HTMLElement} */ (make("p", {}, line));
    const end = isDrawn.indexOf(false, index);
    return isDrawn[index - 1] ? [] : make("pre", {}, lines.slice(index, end < 0 ? undefined : end).join("\n"));
  });
}

/** @param {Answer} answer */
export const readback = (answer) => [
  part("Not used", list(answer.unused.map((words) => [`“${words}”`])), "unused"),
  part("Understood", prose(answer.understood ?? [])),
  part("Assumed", list(answer.assumptions.map(cited))),
];

/** @param {Check[]} checks */
export function checkList(checks) {
  /** @param {Check} check */
  const item = ({ rule, status, message, source }) =>
    make(
      "li",
      { className: "check" },
      make("b", {}, rule),
      make("span", { className: `badge ${status}` }, capital(status.replace("_", " "))),
      make("p", {}, `${message} `, source && make("cite", {}, source)),
    );
  const sorted = VERDICTS.flatMap((status) => checks.filter((check) => check.status === status));
  return [checks.length > 0 ? make("ul", {}, ...sorted.map(item)) : part("Checks", [make("p", {}, "No rule is checked for this.")])];
}

/** The checks in a few words, and the verdict whose colour they take. @param {Check[]} checks */
export function verdict(checks) {
  const [failed, conditional, unchecked, passed] = VERDICTS.map((status) => checks.filter((check) => check.status === status).length);
  if (failed) return { status: "fail", text: counted(failed, "check fails", "checks fail") };
  const counts = [passed && `${passed} passed`, conditional && `${conditional} conditional`, unchecked && `${unchecked} not checked`];
  return { status: conditional ? "conditional" : passed && !unchecked ? "pass" : "", text: counts.filter(Boolean).join(" · ") || "No checks" };
}

/** @param {Answer} answer @param {string} heading */
export function figures(answer, heading) {
  /** A name ends at a run of spaces or, in a short line, at a colon. @param {string} line */
  const row = (line) => {
    const [, name, value] = line.match(/^\s+(.+?)\s{2,}(.+)$/) ?? line.match(/^([^:]{1,40}): (.{1,48})$/) ?? [];
    return name ? figure(name, value) : make("p", {}, line);
  };
  return [part(heading, (answer.summary ?? []).map(row))];
}
