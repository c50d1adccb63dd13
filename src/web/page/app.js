// The page's one state, and what the user can do to it. One thing is done at a time.

import * as api from "./api.js";
import { byId, make } from "./dom.js";
import { showResult } from "./result.js";
import { showPending, showTalk } from "./talk.js";

/** What the panes can ask for. `act` gives the reason for a refusal, or nothing.
 * @typedef {{act: (action: object) => Promise<string | undefined>, attempt: (action: object) => void,
 *   download: (format: string | null) => void, save: (name: string) => void, look: () => void}} Actions */

/** The server's limit. It stops reading a larger upload, which a browser reports only as a broken connection. */
const MOST_FILE_BYTES = 20 << 20;
const POLL_MS = 300;

const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
const picker = /** @type {HTMLInputElement} */ (byId("file"));

/** @type {api.State} */
let state = { version: 0, turns: [], revision: null };
let isBusy = false;

/** @param {string | undefined} message */
function notify(message) {
  byId("notice").hidden = !message;
  byId("notice-text").textContent = message ?? "";
}

/** @param {"talk" | "result"} pane The one that a narrow window shows. */
function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const name of ["talk", "result"]) byId(`show-${name}`).ariaPressed = String(name === pane);
}

/** Shows the turns and their result together, so that neither is ever ahead of the other. @param {api.State} next */
async function show(next) {
  const isNew = next.revision !== state.revision;
  const view = isNew && next.revision !== null ? await api.view(next.revision) : null;
  state = next;
  showTalk(state, actions);
  if (isNew) showResult(view, state.revision ?? 0, await schema, actions);
  byId("undo").toggleAttribute("disabled", state.turns.length === 0);
  const isAsked = state.turns.at(-1)?.status === "question";
  const usual = state.revision === null ? "Describe a section or a frame" : "Change it in words, or describe something new";
  text.placeholder = isAsked ? "Answer in your own words" : usual;
}

async function showProgress() {
  const progress = await api.progress().catch(() => null);
  if (!isBusy || !progress) return;
  byId("working").hidden = false;
  byId("step").textContent = `${progress.step || "Finishing"}…`;
  if (progress.share > 0) byId("share").setAttribute("value", String(progress.share));
  else byId("share").removeAttribute("value");
}

/** Does `job`, showing its progress if it lasts. Gives the reason for a failure. @param {() => Promise<void>} job */
async function work(job) {
  if (isBusy) return "Corbel is still at work. Wait for it, or cancel.";
  isBusy = true;
  notify(undefined);
  document.body.ariaBusy = "true";
  const poll = setInterval(showProgress, POLL_MS);
  try {
    await job();
  } catch (error) {
    // Another tab may have moved the conversation on.
    await api.state().then(show).catch(() => {});
    return /** @type {Error} */ (error).message;
  } finally {
    clearInterval(poll);
    isBusy = false;
    byId("working").hidden = true;
    document.body.ariaBusy = "false";
    // The control that was used may be gone.
    if (document.activeElement === document.body) text.focus({ preventScroll: true });
  }
}

/** @param {string | undefined} fault */
const report = (fault) => fault && notify(fault);

/** @type {Actions} */
const actions = {
  act: (action) => work(async () => show(await api.act(state.version, action))),
  attempt: (action) => actions.act(action).then(report),
  download: (format) =>
    work(async () => {
      /** @type {{name: string, notes: api.Check[]}} */
      const { name, notes } = await api.act(state.version, { action: "export", format });
      actions.save(name);
      notify(notes.map((note) => note.message).join("\n"));
    }).then(report),
  save: (name) => make("a", { href: api.file(state.revision ?? 0, name), download: name }).click(),
  look() {
    showPane("result");
    byId("panel").focus({ preventScroll: true });
  },
};

async function send() {
  const said = text.value.trim();
  if (!said || isBusy) return;
  text.value = "";
  showPending(said);
  const fault = await actions.act({ action: "say", text: said });
  if (!fault) return;
  showTalk(state, actions);
  text.value = [said, text.value].join("\n").trim();
  notify(fault);
}

/** @param {FileList | null | undefined} files */
async function open(files) {
  const [file, another] = files ?? [];
  if (!file) return;
  if (another) return notify("Open one file at a time.");
  if (file.size > MOST_FILE_BYTES) return notify(`${file.name} is larger than the limit of ${MOST_FILE_BYTES >> 20} MB. Split it.`);
  const fault = await work(async () => show(await api.upload(state.version, file)));
  if (fault) notify(fault);
  else showPane("result");
}

const undo = () => state.turns.length > 0 && actions.attempt({ action: "undo" });

function restart() {
  if (!isBusy && state.turns.length > 0 && !confirm("Begin again? This conversation and its result will be gone.")) return;
  work(async () => {
    api.begin();
    await show(await api.state());
    showPane("talk");
    text.focus();
  }).then(report);
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "Escape") {
    notify(undefined);
  } else if (event.altKey && !event.ctrlKey && event.code === "KeyZ") {
    event.preventDefault();
    undo();
  } else if (event.key === "/" && !isTyping) {
    event.preventDefault();
    showPane("talk");
    text.focus();
  }
}

function acceptDrops() {
  /** @param {DragEvent} event */
  const hover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").hidden = event.type === "drop";
    if (event.type === "drop") open(event.dataTransfer.files);
  };
  for (const type of /** @type {const} */ (["dragenter", "dragover", "drop"])) document.addEventListener(type, hover);
  byId("drop").ondragleave = () => (byId("drop").hidden = true);
}

byId("composer").onsubmit = (event) => {
  event.preventDefault();
  send();
};
text.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  send();
};
for (const example of document.querySelectorAll(".example")) {
  example.addEventListener("click", () => {
    text.value = example.lastElementChild?.textContent ?? "";
    text.focus();
  });
}
picker.onchange = () => open(picker.files).finally(() => (picker.value = ""));
byId("open").onclick = () => picker.click();
byId("undo").onclick = undo;
byId("new").onclick = restart;
byId("cancel").onclick = () => api.cancel().catch((error) => notify(error.message));
byId("dismiss").onclick = () => notify(undefined);
byId("show-talk").onclick = () => showPane("talk");
byId("show-result").onclick = () => showPane("result");
document.addEventListener("keydown", shortcut);
acceptDrops();

const schema = api.schema();
work(async () => show(await api.state())).then(report);
