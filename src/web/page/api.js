// The server's side of this tab's conversation. Addresses are relative, so each carries the run's token.

/** @typedef {{text: string, role?: string, unused?: boolean}} Words */
/** @typedef {{said: string, read: Words[], status: string, reply: string | null, choices: string[], changed: string[],
 *   unused: string[], made: {revision: number, title: string, faults: string[]} | null}} Turn */
/** @typedef {{version: number, turns: Turn[], revision: number | null}} State */
/** @typedef {{rule: string, status: string, message: string, source?: string}} Check */
/** @typedef {Record<string, any>} Spec */
/** @typedef {{status: string, spec: Spec | null, assumptions: string[], unused: string[], question: string | null,
 *   checks: Check[], files: string[], message?: string, understood?: string[], summary?: string[]}} Answer */
/** @typedef {{kind: "section" | "frame", title: string, stem: string, answer: Answer, assumed: Spec, formats: string[]}} Single */
/** @typedef {Answer & {place: string, mark: string | null}} Row */
/** @typedef {{kind: "schedule", title: string, report: {rows: Row[], files: string[], unused: string[], warnings: string[],
 *   columns: {sheet?: string, column: string, heading: string, meaning: string}[]}}} Schedule */

const KEY = "conversation";
const GONE = "Corbel is not answering. Start `corbel serve` again, and open the address that it prints.";

/** A reload keeps the conversation; another tab has its own. */
let id = sessionStorage.getItem(KEY) ?? "";
if (!id) begin();

/** Leaves this conversation for an empty one. */
export function begin() {
  id = crypto.randomUUID();
  sessionStorage.setItem(KEY, id);
}

/** The reply's JSON. A refusal is thrown, with the server's message. @param {string} path @param {RequestInit} [options] */
async function request(path, options) {
  const reply = await fetch(path, options).catch(() => Promise.reject(new Error(GONE)));
  if (reply.ok) return reply.json();
  const isOurs = reply.headers.get("content-type") === "application/json";
  throw new Error(isOurs ? (await reply.json()).message : await reply.text());
}

/** @param {number} revision @param {string} part */
export const address = (revision, part) => `talk/${id}/${revision}/${part}`;
/** @param {number} revision @param {string} name */
export const file = (revision, name) => address(revision, `files/${encodeURIComponent(name)}`);

/** @returns {Promise<State>} */
export const state = () => request(`talk/${id}`);
/** @param {number} revision @returns {Promise<Single | Schedule>} */
export const view = (revision) => request(address(revision, "view"));
export const schema = () => request("schema");
/** @returns {Promise<{step: string, share: number} | null>} */
export const progress = () => request(`talk/${id}/task`);
export const cancel = () => request(`talk/${id}/task`, { method: "DELETE" });

/** @param {number} seen The version that the page shows. @param {object} action */
export const act = (seen, action) => request(`talk/${id}?seen=${seen}`, { method: "POST", body: JSON.stringify(action) });
/** @param {number} seen @param {File} body */
export const upload = (seen, body) =>
  request(`talk/${id}/upload?seen=${seen}&name=${encodeURIComponent(body.name)}`, { method: "POST", body });
