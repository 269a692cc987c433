// The form and the notice of the pages whose library has none of its own.

const notice = Object.assign(document.createElement("p"), { className: "notice", role: "status" });
document.querySelector("main").append(notice);

export const report = (message) => (notice.textContent = message);

export const field = (id, label, control = `<input id="${id}" name="${id}" class="input" autocomplete="off">`) =>
  `<div class="field"><label for="${id}">${label}</label>${control}</div>`;

/** A heading for what is no form control, and so can have no label. */
export const block = (label, html) => `<div class="field"><div class="label">${label}</div>${html}</div>`;

/** Shows a form of these fields, with the record's values in them. `submit` sends it. */
export function showForm({ noun, fields, record = {}, submit }) {
  const button = `<button class="button">Save ${noun.toLowerCase()}</button>`;
  document.querySelector("#app").innerHTML = `<form class="card">${fields.join("")}${button}</form>`;
  const form = document.querySelector("form");
  for (const control of form.elements) if (control.name in record) control.value = record[control.name];
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await submit(form);
    report(`${noun} saved.`);
  });
  return form;
}
