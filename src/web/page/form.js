// The spec as a form. It is made from the JSON Schema, so every key of every kind can be corrected or added.

import { capital, fill, make } from "./dom.js";
import { choicesOf, isRecord, parsed, resolve, tagOf, written } from "./schema.js";

/** @import {Spec} from "./api.js" */
/** @import {Schema} from "./schema.js" */

/** Keys of a spec file that are not part of the spec. */
const FILE_KEYS = ["format", "assumed"];
/** @type {Record<string, string>} */
const NAMES = { fc: "Concrete strength", fy: "Bar strength", fyt: "Stirrup strength", nu: "Poisson's ratio", name: "Mark", save: "File name" };

/** Symbols such as `ag` and `q` keep their case. @param {string} key */
const nameOf = (key) => NAMES[key] ?? (key.length > 2 ? capital(key.replaceAll("_", " ")) : key);

/** Sets `object[key]`, or removes the key where the field is blank.
 * @param {Spec} object @param {string} key @param {Schema} schema @param {string} path @param {unknown} assumed */
function field(object, key, schema, path, assumed) {
  const [choices, hint] = [choicesOf(schema), assumed === undefined ? "" : `${written(assumed)} (assumed)`];
  const control = document.createElement(choices ? "select" : schema.items ? "textarea" : "input");
  if (choices) control.append(new Option(hint, ""), ...choices.map((choice) => new Option(choice)));
  Object.assign(control, { name: path, value: written(object[key]), placeholder: hint, spellcheck: false, autocomplete: "off" });
  control.oninput = () => (object[key] = control.value.trim() ? parsed(control.value, schema) : undefined);
  return make("label", { className: "field", title: schema.description ?? "" }, path === "stories" ? "Stories, south row first" : nameOf(key), control);
}

/** @param {Spec} spec @param {Spec} assumed The defaults, by dotted path. @param {Schema} root
 * @param {(spec: Spec) => Promise<string | undefined>} submit Gives the reason for a refusal. */
export function valuesForm(spec, assumed, root, submit) {
  let draft = structuredClone(spec);
  const [fields, fault] = [make("div"), make("p", { role: "alert" })];

  /** Draws the fields, and moves to the first whose path starts with `focus`. @param {string} [focus] */
  function draw(focus) {
    fill(fields, ...record(draft, root, ""));
    if (focus === undefined) return;
    const controls = [...fields.querySelectorAll("input, textarea, select")];
    /** @type {HTMLElement | undefined} */ (controls.find((it) => it.getAttribute("name")?.startsWith(focus)))?.focus();
  }

  /** @param {string} name @param {Spec} object @param {Schema} schema @param {string} path @param {(() => void) | false} remove */
  function group(name, object, schema, path, remove) {
    const removed = () => {
      if (remove) remove();
      draw("");
    };
    return make(
      "fieldset",
      {},
      make("legend", {}, [name, ...Object.values(tagOf(variant(object, schema))).map(written)].join(": ").replaceAll("_", " ")),
      remove && make("button", { type: "button", className: "quiet remove", ariaLabel: `Remove ${name}`, onclick: removed }, "Remove"),
      ...record(object, schema, `${path}.`),
    );
  }

  /** @param {Spec} object @param {Schema} schema */
  function variant(object, schema) {
    return schema.oneOf?.find((one) => Object.entries(tagOf(one)).every(([key, tag]) => object[key] === tag)) ?? schema;
  }

  /** The fields of what is stated, needed or assumed, then a menu of the rest.
   * @param {Spec} object @param {Schema} whole @param {string} prefix @returns {(HTMLElement | false)[]} */
  function record(object, whole, prefix) {
    const own = variant(object, whole);
    /** @type {HTMLElement[]} */
    const shown = [];
    /** Each addition makes its change, and gives the path of what it added. @type {[string, () => string][]} */
    const additions = [];
    for (const [key, raw] of Object.entries(own.properties ?? {})) {
      if (key in tagOf(own) || (!prefix && FILE_KEYS.includes(key))) continue;
      const [schema, path, name, isNeeded] = [resolve(raw, root), prefix + key, nameOf(key), own.required?.includes(key)];
      const { items } = schema;
      if (items && isRecord(items)) {
        /** @type {Spec[]} */
        const list = object[key] ?? [];
        shown.push(...list.map((item, index) => group(`${name} ${index + 1}`, item, items, `${path}.${index}`, () => list.splice(index, 1))));
        for (const tag of (items.oneOf ?? [items]).map(tagOf)) {
          additions.push([[name, ...Object.values(tag)].join(": ").replaceAll("_", " "), () => `${path}.${(object[key] = list).push({ ...tag }) - 1}.`]);
        }
      } else if (isRecord(schema) && (isNeeded || object[key])) {
        shown.push(group(name, (object[key] ??= {}), schema, path, !isNeeded && (() => delete object[key])));
      } else if (!isRecord(schema) && (isNeeded || key in object || path in assumed)) {
        shown.push(field(object, key, schema, path, assumed[path]));
      } else {
        additions.push([name, () => {
          object[key] = isRecord(schema) ? {} : undefined;
          return path;
        }]);
      }
    }
    return [...shown, additions.length > 0 && adder(additions, prefix)];
  }

  /** A menu with a button, since arrow keys change a menu's value as they pass.
   * @param {[string, () => string][]} additions @param {string} prefix */
  function adder(additions, prefix) {
    const options = [new Option("More…"), ...additions.map(([name]) => new Option(name))];
    const menu = make("select", { name: `${prefix}+`, ariaLabel: "Value to add" }, ...options);
    const add = make("button", { type: "button", hidden: true, onclick: () => draw(additions[menu.selectedIndex - 1][1]()) }, "Add");
    menu.onchange = () => (add.hidden = menu.selectedIndex === 0);
    return make("div", { className: "add" }, menu, add);
  }

  function reset() {
    [draft, fault.textContent] = [structuredClone(spec), ""];
    draw();
  }

  const buttons = [make("button", { className: "primary" }, "Apply"), make("button", { type: "button", onclick: reset }, "Reset")];
  const form = make("form", { id: "values" }, fields, make("footer", {}, fault, ...buttons));
  form.onsubmit = async (event) => {
    event.preventDefault();
    fault.textContent = (await submit(draft)) ?? "";
  };
  draw();
  return form;
}
