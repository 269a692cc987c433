// The editor: what is to be saved, what new rules would hide, and keeping unsaved edits from being lost.

/** @type {(selector: string, within?: ParentNode) => HTMLInputElement[]} */
const find = (selector, within = document) =>
  /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);
const form = /** @type {HTMLFormElement} */ (document.getElementById("editor"));
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("leaving"));
const [what, named, sample, found] = ["#what", "#named", "#sample", "#found"].flatMap((id) => find(id));

/** The named fields that were changed. A sentence left as it was made must stay free to follow the language. */
function changes(/** @type {ParentNode} */ within) {
  const isTick = (/** @type {HTMLInputElement} */ field) => field.type === "checkbox";
  const changed = find("[name]", within).filter((field) =>
    isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue,
  );
  return Object.fromEntries(changed.map((field) => [field.name, isTick(field) ? field.checked : field.value]));
}

/** @param {HTMLElement} row */
function stepEdits(row) {
  const step = Number(row.dataset.step);
  const blurs = find(".blur", row).map((mark) => ({
    step,
    before: "before" in (mark.parentElement?.dataset ?? {}),
    blur: [JSON.parse(mark.dataset.area ?? "")],
  }));
  const worded = find(".step", row).filter((part) => Object.keys(changes(part)).length > 0);
  return [
    ...worded.map((part) => ({ step, dialog: Number(part.dataset.dialog) || undefined, ...changes(part) })),
    ...blurs,
  ];
}

/** The rule that the fields for a new one spell, if they spell one. */
function typedRule() {
  const isKind = what.value === "email" || what.value === "phone";
  const rule = { [isKind ? "kind" : what.value]: isKind ? what.value : named.value, sample: sample.value || undefined };
  return isKind || named.value.trim() ? [rule] : [];
}

const addedRules = () => find("[data-rule]").map((item) => JSON.parse(item.dataset.rule ?? ""));

function edits() {
  const rows = find("[data-step]", form);
  return {
    recordingId: form.dataset.id,
    edition: Number(form.dataset.edition),
    ...changes(find("#look")[0]),
    logo: find("#logo")[0].files?.[0]?.name ?? (find("#no-logo")[0]?.checked ? "" : undefined),
    // One that was typed and not added is meant too.
    hide: [...addedRules(), ...typedRule()],
    unhide: find("[data-unhide]:checked").map((tick) => tick.dataset.unhide),
    reviewed: find("#reviewed")[0]?.checked,
    steps: rows.flatMap(stepEdits),
    order: rows.map((row) => Number(row.dataset.step)),
  };
}

/** @type {(file: File) => Promise<unknown>} */
const dataUrl = (file) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: reject });
    reader.readAsDataURL(file);
  });

async function body() {
  const [all, file] = [edits(), find("#logo")[0].files?.[0]];
  return file ? { ...all, logo: await dataUrl(file) } : all;
}

/** Marks in the pictures what these rules would hide, and returns whether they can be used. @param {object[]} hide */
async function preview(hide) {
  const request = { recordingId: form.dataset.id, hide };
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) };
  const answer = await fetch(form.dataset.preview ?? "", options).then(
    (response) => response.json(),
    () => ({ error: "Backlot does not answer." }),
  );
  if (answer.error) return !(found.textContent = answer.error);
  find(".found").forEach((mark) => mark.remove());
  for (const canvas of find(".canvas")) {
    const [across, down] = [100 / Number(canvas.dataset.width), 100 / Number(canvas.dataset.height)];
    for (const { x, y, width, height } of answer[canvas.dataset.picture ?? ""] ?? []) {
      const style = `left: ${x * across}%; top: ${y * down}%; width: ${width * across}%; height: ${height * down}%`;
      canvas.append(Object.assign(document.createElement("span"), { className: "found", style }));
    }
  }
  const count = find(".canvas:has(.found)").length;
  const where = count ? `${count} of the pictures, where it is marked. Saving hides it` : "none of the pictures";
  found.textContent = hide.length ? `Found in ${where}.` : "";
  return true;
}

async function addRule() {
  const [rule] = typedRule();
  if (!rule) return named.focus();
  if (!(await preview([...addedRules(), rule]))) return;
  const item = document.createElement("li");
  const name = "kind" in rule ? find("option:checked", what)[0].textContent : `“${named.value}”`;
  const remove = Object.assign(document.createElement("button"), { type: "button", className: "small" });
  remove.textContent = "Remove";
  remove.addEventListener("click", () => {
    item.remove();
    showUnsaved();
    void preview(addedRules());
  });
  item.dataset.rule = JSON.stringify(rule);
  item.append(`${name}${rule.sample ? `, shown as “${rule.sample}”` : ""}`, remove);
  find("#rules")[0].append(item);
  [what.value, named.value, sample.value, named.disabled] = ["value", "", "", false];
  showUnsaved();
}

const untouched = JSON.stringify(edits());
/** The edits are saved, or the user has given them up. */
let isSettled = false;
/** @type {((isSaved: boolean) => void) | undefined} Who waits for the save that is under way. */
let awaitsSave;
const hasEdits = () => !isSettled && JSON.stringify(edits()) !== untouched;
const showUnsaved = () => (find("#unsaved")[0].hidden = !hasEdits());

/** Asks what is to become of unsaved edits, and does that. @returns {Promise<boolean>} Whether to go on. */
async function settle() {
  if (!hasEdits()) return true;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  if (dialog.returnValue !== "save") return (isSettled = dialog.returnValue === "discard");
  if (!form.reportValidity()) return false;
  return new Promise((resolve) => {
    awaitsSave = resolve;
    form.requestSubmit();
  }).finally(() => (awaitsSave = undefined));
}

document.addEventListener("sending", (event) => {
  const [request, sender] = [/** @type {CustomEvent} */ (event).detail, /** @type {Element} */ (event.target)];
  if (sender === form)
    Object.assign(request, { body: body(), next: awaitsSave ? "" : `${request.next}?saved=${Date.now()}` });
  else if (sender.matches("[data-keeps-edits]")) request.next = "";
  else if (!sender.matches("[data-drops-edits]")) request.allowed = settle();
});
document.addEventListener("sent", ({ target }) => {
  isSettled ||= /** @type {Element} */ (target).matches("#editor, [data-drops-edits]");
  if (target === form) awaitsSave?.(true);
});
form.addEventListener("refused", () => awaitsSave?.(false));
form.addEventListener("input", showUnsaved);

document.addEventListener("click", async (event) => {
  const link = event.target instanceof Element && event.target.closest(".tabs a");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey || !hasEdits()) return;
  event.preventDefault();
  if (await settle()) location.assign(link.href);
});
// The dashboard's menu, a reload and closing the tab are beyond this page, so there the browser asks.
addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault());

// A reshoot, an agent or another tab has changed the demo.
document.addEventListener("live", () => {
  if (find("#state")[0].dataset.edition === form.dataset.edition || find("[aria-busy=true]").length) return;
  if (hasEdits()) find("#behind")[0].hidden = false;
  else if (!find("output.failed").length) location.reload();
});

if (location.search.startsWith("?saved")) find(".saving output")[0].value = "Saved.";
form.addEventListener("input", () => (find(".saving output")[0].value = ""));
find("#add-rule")[0].addEventListener("click", addRule);
what.addEventListener("change", () => (named.disabled = what.value === "email" || what.value === "phone"));
find("#hiding .fields")[0].addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  void addRule();
});
for (const button of find("[data-move]")) {
  button.addEventListener("click", () => {
    const row = /** @type {HTMLElement} */ (button.closest("[data-step]"));
    if (button.dataset.move === "up") row.previousElementSibling?.before(row);
    else row.nextElementSibling?.after(row);
    button.focus();
    showUnsaved();
  });
}
