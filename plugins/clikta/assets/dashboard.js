// The dashboard's forms, which are posted as JSON, and the editor's reordering and blurring.

/** @type {(within: ParentNode, selector: string) => HTMLInputElement[]} */
const find = (within, selector) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

/** The named fields that were changed. A sentence left as it was made must stay free to follow the language. */
function changes(/** @type {ParentNode} */ within) {
  const isTick = (/** @type {HTMLInputElement} */ field) => field.type === "checkbox";
  const changed = find(within, "[name]").filter((field) =>
    isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue,
  );
  return Object.fromEntries(changed.map((field) => [field.name, isTick(field) ? field.checked : field.value]));
}

/** @param {File} file */
function dataUrl(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: reject });
    reader.readAsDataURL(file);
  });
}

/** @param {HTMLFormElement} form */
async function edits(form) {
  const steps = find(form, "[data-step]").map((row) => ({
    step: Number(row.dataset.step),
    blur: find(row, ".blur").map((mark) => JSON.parse(mark.dataset.area ?? "")),
    ...changes(row),
  }));
  const file = find(form, "#logo")[0].files?.[0];
  const logo = file ? await dataUrl(file) : find(form, "#no-logo")[0]?.checked ? "" : undefined;
  return {
    recordingId: form.dataset.id,
    ...changes(find(form, "#look")[0]),
    logo,
    steps,
    order: steps.map((it) => it.step),
  };
}

/** @param {HTMLFormElement} form */
function bodyOf(form) {
  if (form.matches("#editor")) return edits(form);
  if (!form.matches("#reshoot"))
    return Object.fromEntries(find(form, "[name]").map((field) => [field.name, field.value]));
  const given = find(form, "[data-parameter]").filter((field) => field.value);
  return {
    ...changes(form),
    parameters: Object.fromEntries(given.map((field) => [field.dataset.parameter, field.value])),
  };
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const [status] = find(form, "output");
  const address = event.submitter?.getAttribute("formaction") ?? form.action;
  Object.assign(status, { value: "Working…", className: "" });
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(await bodyOf(form)) });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    if (answer.status === "running") status.value = answer.next;
    else location.replace(form.dataset.then ?? location.pathname);
  } catch (error) {
    Object.assign(status, { value: /** @type {Error} */ (error).message, className: "failed" });
  }
});

for (const button of find(document, "[data-move]")) {
  button.addEventListener("click", () => {
    const row = /** @type {HTMLElement} */ (button.closest("[data-step]"));
    if (button.dataset.move === "up") row.previousElementSibling?.before(row);
    else row.nextElementSibling?.after(row);
    button.focus();
  });
}

for (const canvas of find(document, ".canvas")) {
  canvas.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || /** @type {Element} */ (down.target).matches(".blur")) return;
    const mark = Object.assign(document.createElement("button"), {
      type: "button",
      className: "blur",
      ariaLabel: "Take this blur back",
    });
    mark.addEventListener("click", () => mark.remove());
    const box = canvas.getBoundingClientRect();
    const scale = Number(canvas.dataset.width) / box.width;
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (move) => {
      const [x, y] = [Math.min(down.x, move.x) - box.x, Math.min(down.y, move.y) - box.y];
      const [width, height] = [Math.abs(move.x - down.x), Math.abs(move.y - down.y)];
      if (width < 3 || height < 3) return;
      const percent = (/** @type {number} */ length, /** @type {number} */ whole) => `${(100 * length) / whole}%`;
      Object.assign(mark.style, {
        left: percent(x, box.width),
        top: percent(y, box.height),
        width: percent(width, box.width),
        height: percent(height, box.height),
      });
      mark.dataset.area = JSON.stringify({ x: x * scale, y: y * scale, width: width * scale, height: height * scale });
      canvas.append(mark);
    };
    canvas.onlostpointercapture = () => (canvas.onpointermove = null);
  });
}
