// What the spec's JSON Schema says of a value, and that value as text in a field.

/** @typedef {{$ref?: string, $defs?: Record<string, Schema>, anyOf?: Schema[], oneOf?: Schema[], const?: unknown,
 *   type?: string | string[], description?: string, properties?: Record<string, Schema>, required?: string[],
 *   items?: Schema}} Schema */

/** The schema itself, behind any reference or "or null". @param {Schema} schema @param {Schema} root @returns {Schema} */
export function resolve(schema, root) {
  const inner = schema.$ref ? root.$defs?.[schema.$ref.replace("#/$defs/", "")] : schema.anyOf?.[0];
  if (inner) return { ...resolve(inner, root), ...(schema.description && { description: schema.description }) };
  return { ...schema, type: [schema.type].flat()[0], items: schema.items && resolve(schema.items, root) };
}

/** Whether it is an object with named keys, or one of several such. @param {Schema | undefined} schema */
export const isRecord = (schema) => Boolean((schema?.oneOf?.[0] ?? schema)?.properties);

/** The keys of one of several objects that say which it is, such as a load's `type`. @param {Schema} schema */
export const tagOf = (schema) =>
  Object.fromEntries(Object.entries(schema.properties ?? {}).flatMap(([key, it]) => (typeof it.const === "string" ? [[key, it.const]] : [])));

/** The values to choose from, if there are few. @param {Schema} schema */
export const choicesOf = (schema) => (schema.type === "boolean" ? ["yes", "no"] : schema.oneOf?.map((choice) => String(choice.const)));

/** A list is written with commas, and a matrix one row to a line. @param {unknown} value @returns {string} */
export function written(value) {
  if (Array.isArray(value)) return value.map(written).join(Array.isArray(value[0]) ? "\n" : ", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "");
}

/** The reverse of `written`. Text that does not fit stays text, and the server then names the fault.
 * @param {string} typed @param {Schema} schema @returns {unknown} */
export function parsed(typed, { type, items }) {
  const text = typed.trim();
  if (items) return text.split(items.items ? /\s*\n\s*/ : items.type === "string" ? "," : /\s*,\s*|\s+/).map((part) => parsed(part, items));
  if (type === "boolean") return text === "yes";
  if (type === "number" || type === "integer") return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i.test(text) ? Number(text) : text;
  try {
    return type === "object" ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
