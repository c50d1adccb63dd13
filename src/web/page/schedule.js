// A schedule: its members, the drawing and details of the chosen one, and how its columns were read.

import * as api from "./api.js";
import { byId, capital, counted, fill, make } from "./dom.js";
import { drawing } from "./drawing.js";
import { checkList, figure, list, part, readback, verdict } from "./readback.js";

/** @import {Actions} from "./app.js" */
/** @import {Download, Parts} from "./result.js" */

/** @type {Record<string, string>} */
const WHOLE = { dxf: "Every section", pdf: "A sheet for each", csv: "Summary table" };

/** @param {api.Row} row */
const nameOf = (row) => (row.mark ? `${row.mark}, ${row.place}` : row.place);
/** @param {api.Row} row */
const faultOf = (row) => row.question ?? row.message;
/** @param {api.Row} row */
const standing = (row) => (row.status === "done" ? verdict(row.checks) : { status: "fail", text: "Not drawn" });

/** @param {api.Schedule} view @param {number} revision @param {Actions} actions @returns {Parts} */
export function scheduleParts({ report }, revision, actions) {
  const { rows } = report;
  let chosen = 0;

  /** @param {number} index */
  function choose(index) {
    [buttons[chosen].ariaPressed, buttons[index].ariaPressed, chosen] = ["false", "true", index];
    const [row, picture] = [rows[index], rows[index].files.find((name) => name.endsWith(".svg"))];
    fill(byId("stage"), ...(picture ? drawing(api.file(revision, picture), nameOf(row)) : [make("p", {}, `${nameOf(row)} is not drawn.\n${faultOf(row)}`)]));
  }

  const buttons = rows.map((row, index) => {
    const { status, text } = standing(row);
    const button = make(
      "button",
      { className: "member quiet", ariaPressed: "false", onclick: () => choose(index) },
      make("b", {}, nameOf(row)),
      make("span", { className: `badge ${status}` }, status === "fail" ? text : capital(status || "drawn")),
      make("span", { className: "soft" }, faultOf(row) ?? row.understood?.[0]),
    );
    button.onkeydown = (event) => {
      const next = buttons[index + ({ ArrowUp: -1, ArrowDown: 1 }[event.key] ?? NaN)];
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.click();
    };
    return button;
  });
  choose(0);

  /** @param {api.Row} row */
  function details(row) {
    const open = () => actions.attempt({ action: "open", spec: row.spec, from: nameOf(row) });
    const lead = row.status === "done" ? make("button", { onclick: open }, "Open to change or download") : faultOf(row);
    return [part(nameOf(row), [make("p", {}, lead)]), ...readback(row), row.checks.length > 0 && part("Checks", checkList(row.checks).flatMap((it) => it || []))];
  }

  /** @param {string} name @returns {Download} */
  const whole = (name) => [name.slice(-3).toUpperCase(), WHOLE[name.slice(-3)] ?? name, () => actions.save(name)];
  const faulty = rows.filter((row) => standing(row).status === "fail").length;
  const unread = () => part("Not used", list(report.unused.map((words) => [words])), "unused");
  const columns = report.columns.map(({ sheet, column, heading, meaning }) => figure(`${sheet ? `${sheet} ` : ""}${column}: ${heading}`, meaning));
  return {
    verdict: { status: faulty ? "fail" : "", text: faulty ? counted(faulty, "needs attention", "need attention") : "No check fails", tab: "Members" },
    tabs: {
      Members: () => [part("Warnings", list(report.warnings.map((line) => [line])), "unused"), unread(), part("Members", buttons)],
      "This member": () => details(rows[chosen]),
      Columns: () => [part("How each column was read", columns.length > 0 ? columns : [make("p", {}, "Each line was read as a request.")])],
    },
    downloads: report.files.length > 0 ? [...report.files.map(whole), ["ZIP", "With each member's files", () => actions.download(null)]] : [],
  };
}
