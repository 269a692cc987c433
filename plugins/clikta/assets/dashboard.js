// The dashboard's forms, which are posted as JSON.
//
// A form gets a `sending` event first. A listener may replace the `body` and the `next` page of its detail, and has the
// form held back by making `allowed` false. Then comes `sent` or `refused`.

/** @type {(within: ParentNode, selector: string) => HTMLInputElement[]} */
const find = (within, selector) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {HTMLFormElement} form */
function bodyOf(form) {
  const fields = Object.fromEntries(find(form, "[name]").map((field) => [field.name, field.value]));
  if (!form.matches(".reshoot")) return fields;
  const given = find(form, "[data-parameter]").filter((field) => field.value);
  return {
    ...fields,
    dark: fields.dark ? fields.dark === "true" : undefined,
    confirm: find(form, "[name=confirm]")[0].checked,
    parameters: Object.fromEntries(given.map((field) => [field.dataset.parameter, field.value])),
  };
}

/** Returns whether the page stays. @type {(form: HTMLFormElement, address: string) => Promise<boolean>} */
async function send(form, address) {
  const [status] = find(form, "output");
  const request = { body: bodyOf(form), next: form.dataset.then ?? location.pathname, allowed: true };
  const tell = (/** @type {string} */ type) =>
    form.dispatchEvent(new CustomEvent(type, { bubbles: true, detail: request }));
  tell("sending");
  if (!(await request.allowed)) return true;
  Object.assign(status, { value: "Working…", className: "" });
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(address, { method: "POST", headers, body: JSON.stringify(await request.body) });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    status.value = answer.status === "running" ? answer.next : "";
    if (answer.status === "running") request.next = "";
    tell("sent");
    if (request.next) location.replace(request.next);
    return !request.next;
  } catch (error) {
    Object.assign(status, { value: /** @type {Error} */ (error).message, className: "failed" });
    tell("refused");
    return true;
  }
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.matches("[data-plain]")) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  if (await send(form, event.submitter?.getAttribute("formaction") ?? form.action)) form.ariaBusy = null;
});
