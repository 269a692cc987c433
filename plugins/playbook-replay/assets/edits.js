// Reads the analysis form as the arguments of `update_playbook`. Only what was changed is sent.

/** @type {(within: ParentNode, selector: string) => HTMLInputElement[]} */
export const fieldsOf = (within, selector) =>
  /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * @param {ParentNode} within
 * @returns {Record<string, any>}
 */
function changed(within) {
  const entries = fieldsOf(within, "[name]").map((field) => {
    if (field.type === "checkbox") return [field.name, field.checked, field.defaultChecked];
    const before = field.matches("select") ? field.querySelector("[selected]")?.textContent : field.defaultValue;
    return [field.name, field.value, before];
  });
  return Object.fromEntries(entries.filter(([, now, before]) => now !== before));
}

/** @param {HTMLFormElement} form */
export const hasEdits = (form) =>
  Object.keys(changed(form)).length > 0 ||
  fieldsOf(form, "#step-list > li").some((row, index) => Number(row.dataset.step) !== index + 1) ||
  fieldsOf(form, "[data-criterion]:not(:checked)").length > 0 ||
  fieldsOf(form, "#new-criterion > *").some(({ value }) => value);

/** @param {string} text */
const linesOf = (text) => text.split("\n").filter((line) => line.trim());

/**
 * A default as its type wants it. What does not fit is sent as it is, for the plugin to refuse.
 * @type {(text: string, type: string) => unknown}
 */
function typed(text, type) {
  if (text === "") return null;
  if (type === "list") return linesOf(text);
  if (type === "boolean" && /^(true|false)$/.test(text)) return text === "true";
  // A run types what is stored, so one that JSON would spell otherwise, like 1.50, stays text.
  const isExact = JSON.stringify(Number(text)) === text && text !== "null" && !text.includes("e");
  return ["number", "integer"].includes(type) && isExact ? Number(text) : text;
}

/** @typedef {(text: string) => unknown} Parse Reads a text in which `{name}` stands for a parameter. */

/** @type {(field: string, text: string, parsed: Parse) => unknown} */
function stepField(field, text, parsed) {
  if (["options", "files"].includes(field)) return linesOf(text).map((line) => parsed(line));
  return ["url", "value"].includes(field) ? parsed(text) : text;
}

/** @type {(row: HTMLElement, parsed: Parse) => Record<string, unknown>} */
function newStep(row, parsed) {
  const [action, role, name, text] = fieldsOf(row, "[name]");
  const { field } = fieldsOf(action, ":checked")[0].dataset;
  const isTick = ["check", "uncheck"].includes(action.value);
  return {
    ...(isTick ? { action: "check", checked: action.value === "check" } : { action: action.value }),
    ...(!name.disabled && { target: { role: role.value, name: parsed(name.value) } }),
    ...(field && { [field]: stepField(field, text.value, parsed) }),
  };
}

/**
 * The edits to the steps, which leave them in the order of their rows.
 * @type {(form: HTMLFormElement, parsed: Parse, currentName: (name: string) => string) => Record<string, unknown>[]}
 */
function stepEdits(form, parsed, currentName) {
  // The last step that keeps its place, and the tab that the row before leaves a run in.
  let [after, tab] = [0, 0];
  return fieldsOf(form, "#step-list > li").flatMap((row) => {
    if (!row.dataset.step) return { after, tab, ...newStep(row, parsed) };
    const [step, fields] = [Number(row.dataset.step), changed(row)];
    if (fields.remove) return { step, remove: true };
    for (const [name, value] of Object.entries(fields)) fields[name] = stepField(name, value, parsed);
    if ("parameter" in fields) fields.parameter = fields.parameter ? currentName(fields.parameter) : null;
    if (step < after) fields.after = after;
    [after, tab] = [Math.max(after, step), Number(row.dataset.tab)];
    return Object.keys(fields).length ? { step, ...fields } : [];
  });
}

/** @param {HTMLFormElement} form */
export function edits(form) {
  /** @type {Map<string, Record<string, any>>} By the name that the page was made with. */
  const parameters = new Map();
  for (const row of fieldsOf(form, "[data-parameter]")) {
    const [fields, [type, fallback]] = [changed(row), fieldsOf(row, "[name=type], [name=default]")];
    if ("default" in fields || "type" in fields) fields.default = typed(fallback.value, type.value);
    parameters.set(row.dataset.parameter ?? "", fields);
  }

  /** The name that a parameter will have. A name that is new makes one. */
  const renamed = (/** @type {string} */ name) => {
    if (!parameters.has(name) && ![...parameters.values()].some((it) => it.name === name))
      parameters.set(name, { name });
    return parameters.get(name)?.name ?? name;
  };
  /** Text in which `{name}` stands for a parameter, as a playbook writes it. */
  const parsed = (/** @type {string} */ text) => {
    const parts = text.split(/\{([\w.-]{1,64})\}/).map((part, at) => (at % 2 ? { parameter: renamed(part) } : part));
    const kept = parts.filter((part) => part !== "");
    return kept.length > 1 ? kept : (kept[0] ?? "");
  };

  const steps = stepEdits(form, parsed, (name) => parameters.get(name)?.name ?? name);

  const kept = fieldsOf(form, "[data-criterion]:checked").map((box) => box.dataset.criterion ?? "");
  const criteria = kept.map((json) => JSON.parse(json, (key, value) => (key === "parameter" ? renamed(value) : value)));
  const [{ value: type }, { value: text }] = fieldsOf(form, "#new-criterion > *");
  const hasText = !["download", "reaction"].includes(type);
  if (type ? hasText && !text : text) throw new Error("The new criterion needs both its kind and its text.");
  if (type) criteria.push({ type, ...(hasText && { [type === "url" ? "path" : "text"]: parsed(text) }) });

  const touched = Object.fromEntries([...parameters].filter(([, fields]) => Object.keys(fields).length));
  const changes = { ...changed(fieldsOf(form, "#about")[0]), parameters: touched, steps, success_criteria: criteria };
  return { version: form.dataset.version, changes, stay: "stay" in form.dataset };
}
