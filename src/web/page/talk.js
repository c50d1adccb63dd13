// The conversation: each request with its values marked, and what came of it.

import { byId, fill, make } from "./dom.js";

/** @import {State, Turn, Words} from "./api.js" */
/** @import {Actions} from "./app.js" */

/** @type {Record<string, string>} */
const HEADINGS = { done: "Answer", question: "Question", declined: "Not something Corbel makes", impossible: "This cannot exist", error: "Error" };
const MOST_FAULTS = 4;

/** @param {Words} words */
function marked({ text, role, unused }) {
  if (!role && !unused) return text;
  const mark = make("mark", { className: unused ? "unused" : "" }, text);
  mark.dataset.role = role ?? "not used";
  return mark;
}

/** @param {NonNullable<Turn["made"]>} made @param {(() => void) | false} look Given for the one on show. */
function card({ revision, title, faults }, look) {
  const more = faults.length > MOST_FAULTS ? ` and ${faults.length - MOST_FAULTS} more` : "";
  return fill(
    look ? make("button", { className: "made", onclick: look }) : make("div", { className: "made" }),
    make("small", {}, `Revision ${revision}${look ? " · on show" : ""}`),
    make("b", {}, title),
    faults.length > 0 && make("span", { className: "fail" }, `Needs attention: ${faults.slice(0, MOST_FAULTS).join("; ")}${more}`),
  );
}

/** @param {Turn} turn @param {boolean} isLast @param {boolean} isShown @param {Actions} actions */
function entry(turn, isLast, isShown, actions) {
  // An answer is read together with the request that led to its question.
  const isAlone = turn.read.map((words) => words.text).join("") === turn.said;
  /** @param {string} text @param {number} index */
  const choice = (text, index) => make("button", { onclick: () => actions.attempt({ action: "choose", index }) }, text);
  return make(
    "article",
    { className: "turn" },
    make("p", { className: "said" }, ...(isAlone ? turn.read.map(marked) : [turn.said])),
    !isAlone && turn.read.length > 0 && make("p", { className: "read" }, ...turn.read.map(marked)),
    turn.changed.length > 0 && make("ul", { className: "changed" }, ...turn.changed.map((line) => make("li", {}, line.replace(" -> ", " → ")))),
    turn.reply && make("p", { className: `reply ${turn.status}` }, make("b", {}, HEADINGS[turn.status]), turn.reply),
    isLast && turn.choices.length > 0 && make("div", { className: "choices" }, ...turn.choices.map(choice)),
    turn.made && card(turn.made, isShown && actions.look),
  );
}

/** What each entry was drawn from. One that is unchanged is left alone, so a screen reader tells only the new.
 * @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/** @param {State} state @param {Actions} actions */
export function showTalk({ turns, revision }, actions) {
  const list = byId("turns");
  turns.forEach((turn, index) => {
    const [isLast, isShown] = [index === turns.length - 1 && turn.choices.length > 0, turn.made?.revision === revision];
    const [key, old] = [JSON.stringify([turn, isLast, isShown]), list.children[index]];
    if (old && drawn.get(old) === key) return;
    const fresh = entry(turn, isLast, isShown, actions);
    drawn.set(fresh, key);
    if (old) old.replaceWith(fresh);
    else list.append(fresh);
  });
  while (list.children.length > turns.length) list.lastElementChild?.remove();
  settle();
}

/** Shows a message that has no reply yet. @param {string} said */
export function showPending(said) {
  byId("turns").append(make("article", { className: "turn pending" }, make("p", { className: "said" }, said)));
  settle();
}

// The latest turn stays in view when the pane is shown again, or the message box grows.
new ResizeObserver(settle).observe(byId("scroll"));

function settle() {
  byId("welcome").hidden = byId("turns").children.length > 0;
  byId("scroll").scrollTop = byId("welcome").hidden ? byId("scroll").scrollHeight : 0;
}
