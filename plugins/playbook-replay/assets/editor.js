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

/**
 * A default as its type wants it. What does not fit is sent as it is, for the plugin to refuse.
 * @type {(text: string, type: string) => unknown}
 */
function typed(text, type) {
  if (text === "") return null;
  if (type === "boolean" && /^(true|false)$/.test(text)) return text === "true";
  return ["number", "integer"].includes(type) && Number.isFinite(Number(text)) ? Number(text) : text;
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

  const steps = fieldsOf(form, "[data-step]").flatMap((row) => {
    const [step, fields] = [Number(row.dataset.step), changed(row)];
    if (fields.remove) return { step, remove: true };
    for (const name of ["url", "value"]) if (name in fields) fields[name] = parsed(fields[name]);
    if ("options" in fields) fields.options = [parsed(fields.options)];
    return Object.keys(fields).length ? { step, ...fields } : [];
  });

  const kept = fieldsOf(form, "[data-criterion]:checked").map((box) => box.dataset.criterion ?? "");
  const criteria = kept.map((json) => JSON.parse(json, (key, value) => (key === "parameter" ? renamed(value) : value)));
  const [{ value: type }, { value: text }] = fieldsOf(form, "#new-criterion > *");
  const hasText = !["download", "reaction"].includes(type);
  if (type ? hasText && !text : text) throw new Error("The new criterion needs both its kind and its text.");
  if (type) criteria.push({ type, ...(hasText && { [type === "url" ? "path" : "text"]: parsed(text) }) });

  const touched = Object.fromEntries([...parameters].filter(([, fields]) => Object.keys(fields).length));
  const changes = { ...changed(fieldsOf(form, "#about")[0]), parameters: touched, steps, success_criteria: criteria };
  return { version: form.dataset.version, changes };
}
