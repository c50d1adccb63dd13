// The result pane: a heading, downloads, the stage and the tabs of details.

import * as api from "./api.js";
import { byId, fill, make } from "./dom.js";
import { drawing } from "./drawing.js";
import { valuesForm } from "./form.js";
import { checkList, figures, readback, verdict } from "./readback.js";
import { scheduleParts } from "./schedule.js";

/** @import {Actions} from "./app.js" */
/** @import {Child} from "./dom.js" */
/** @import {Schema} from "./schema.js" */

/** A button's name, what it gives, and how. @typedef {[string, string, () => void]} Download */
/** The first download is the main one, and `verdict.tab` explains the verdict.
 * @typedef {{verdict: {status: string, text: string, tab: string}, tabs: Record<string, () => Child[]>,
 *   downloads: Download[], report?: string}} Parts */

/** @type {Record<string, [string, string]>} */
const FORMATS = {
  dxf: ["DXF", "CAD drawing"],
  svg: ["SVG", "Vector picture"],
  spec: ["Spec", "To reopen or rebuild"],
  pdf: ["PDF", "Sheet to scale"],
  png: ["PNG", "Picture"],
  json: ["JSON", "Geometry"],
  scr: ["SCR", "AutoCAD script"],
  pyautocad: ["pyautocad", "Python script"],
  s2k: ["S2K", "SAP2000 model"],
  results: ["Results", "JSON, in m and N"],
  html: ["Report", "One HTML file"],
  csv: ["CSV", "Tables of results"],
  opensees: ["OpenSees", "Python script"],
  e2k: ["E2K", "ETABS model"],
};

const FRAME_SCOPE = "An elastic analysis for scheme design. It does not check the strength of members.";

/** The tab and the frame's view that were last chosen, which the next revision keeps. */
const chosen = { tab: "", view: "" };
addEventListener("message", ({ source, data }) => {
  if (source === byId("stage").querySelector("iframe")?.contentWindow) chosen.view = String(data);
});

/** @param {Parts["tabs"]} tabs @param {string} wanted */
function showTabs(tabs, wanted) {
  const names = Object.keys(tabs);
  const current = names.includes(wanted) ? wanted : names[0];
  /** @param {string} name */
  const choose = (name) => {
    showTabs(tabs, (chosen.tab = name));
    byId("tab").focus();
  };
  /** @param {string} name @param {number} index */
  const tab = (name, index) => {
    const isCurrent = name === current;
    const button = make("button", { role: "tab", ariaSelected: String(isCurrent), tabIndex: isCurrent ? 0 : -1 }, name);
    if (isCurrent) button.id = "tab";
    button.onclick = () => choose(name);
    button.onkeydown = ({ key }) => {
      const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
      if (step) choose(names[(index + step) % names.length]);
    };
    return button;
  };
  fill(byId("tabs"), ...names.map(tab));
  fill(byId("panel"), ...tabs[current]()).scrollTop = 0;
  byId("panel").ariaLabel = current;
}

/** @param {Parts} parts */
function showDownloads({ downloads, report }) {
  if (downloads.length === 0) return fill(byId("downloads"));
  const menu = make("div", { id: "formats", popover: "auto" });
  for (const [name, what, get] of downloads) {
    const item = make("button", { className: "quiet" }, make("b", {}, name), make("span", { className: "soft" }, what));
    menu.appendChild(item).onclick = () => {
      menu.hidePopover();
      get();
    };
  }
  const more = make("button", { popoverTargetElement: menu }, "More formats");
  menu.addEventListener("beforetoggle", () => {
    const { bottom, right } = more.getBoundingClientRect();
    Object.assign(menu.style, { top: `${bottom + 4}px`, left: `max(0.5rem, ${right}px - 19rem)`, maxHeight: `${innerHeight - bottom - 12}px` });
  });
  const [[name, what, get]] = downloads;
  fill(
    byId("downloads"),
    report && make("a", { className: "button", href: report, target: "_blank" }, "Report"),
    more,
    menu,
    make("button", { className: "primary", title: what, onclick: get }, `Download ${name}`),
  );
}

/** The report's own scene, in a sandbox. @param {number} revision */
function viewer(revision) {
  const frame = make("iframe", { title: "The frame in 3D", className: "loading", src: `${api.address(revision, "viewer")}#${chosen.view}` });
  frame.onload = () => frame.classList.remove("loading");
  return [make("p", { className: "soft" }, "Drawing the frame…"), frame];
}

/** @param {api.Single} view @param {number} revision @param {Schema} schema @param {Actions} actions @returns {Parts} */
function singleParts({ kind, title, stem, answer, assumed, formats }, revision, schema, actions) {
  const isFrame = kind === "frame";
  fill(byId("stage"), ...(isFrame ? viewer(revision) : drawing(api.file(revision, `${stem}.svg`), title)));
  const form = valuesForm(answer.spec ?? {}, assumed, schema, (spec) => actions.act({ action: "edit", spec }));
  const { status, text } = verdict(answer.checks);
  const results = isFrame ? "Results" : "Properties";
  /** @param {string} format @returns {Download} */
  const download = (format) => [...(FORMATS[format] ?? [format, ""]), () => actions.download(format)];
  return {
    // Green would suggest that a frame's members are adequate.
    verdict: { status: isFrame && status === "pass" ? "" : status, text, tab: "Checks" },
    tabs: {
      "Read-back": () => readback(answer),
      Checks: () => [...checkList(answer.checks), isFrame && make("p", { className: "soft" }, FRAME_SCOPE)],
      [results]: () => figures(answer, results),
      Values: () => [form],
    },
    downloads: [...formats.map(download), ["ZIP", "The usual files", () => actions.download(null)]],
    report: isFrame ? api.address(revision, "report") : undefined,
  };
}

/** @param {api.Single | api.Schedule | null} view @param {number} revision @param {Schema} schema @param {Actions} actions */
export function showResult(view, revision, schema, actions) {
  [byId("empty").hidden, byId("result").hidden] = [view !== null, view === null];
  document.title = view ? `${view.title} · Corbel` : "Corbel";
  if (!view) return void fill(byId("stage"));
  const parts = view.kind === "schedule" ? scheduleParts(view, revision, actions) : singleParts(view, revision, schema, actions);
  byId("title").textContent = view.title.replace(/(\d) (?=(mm?|ft|in)\b)/g, "$1\u00a0");
  byId("revision").textContent = `Revision ${revision}`;
  Object.assign(byId("verdict"), { className: `badge ${parts.verdict.status}`, textContent: parts.verdict.text });
  byId("verdict").onclick = () => {
    showTabs(parts.tabs, parts.verdict.tab);
    byId("tab").focus();
  };
  showDownloads(parts);
  showTabs(parts.tabs, view.kind === "schedule" ? "" : chosen.tab);
}
