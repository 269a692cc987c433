// The site that the manual calls crm.example.com, and a person who uses it.

import { text } from "node:stream/consumers";

import { add, click, fill, type } from "../playbook/support.mjs";
import { personAt } from "../sites/screen.mjs";
import { page, respond } from "../sites/support.mjs";
import { serve, startHost } from "../support/backlot.mjs";
import { block } from "./pages.mjs";
import { local } from "./shell.mjs";

export const CRM = "https://crm.example.com";
export const PASSWORD = "Harbour-plum-7731";
export const BO = { name: "Bo Chen", email: "bo@example.com", plan: "Free" };

export const LOGIN_PARAMETERS = [
  { name: "login_username", default: "ada" },
  { name: "login_password", type: "secret" },
];

export const LOGIN_STEPS = [
  fill("Username", "login_username"),
  fill("Password", "login_password"),
  click("Sign in"),
].map((step) => ({ ...step, login: true }));

export const field = (label, name, kind = "text") => `<p><label>${label} <input name="${name}" type="${kind}"></label>`;
export const LOGIN = `<h1>Sign in</h1><form method="post" action="/login">
  ${field("Username", "user")}${field("Password", "password", "password")}<p><button>Sign in</button></form>`;
const FORM = `<h1>New contact</h1><form method="post" action="/contacts">
  ${field("Full name", "name")}${field("Email", "email", "email")}
  <p><label>Plan <select name="plan"><option>Free<option>Pro</select></label>
  <p><label><input type="checkbox" name="welcome"> Send a welcome</label><p><button>Save</button></form>`;

/**
 * `contacts` lists the fields of each that was saved, and who saved it, as `by`, if `needsLogin` is set.
 * `onForm` is awaited before the form is served.
 */
export async function startCrm(t) {
  const crm = { contacts: [], needsLogin: false, onForm() {} };
  const { url } = await serve(t, async (request, response) => {
    const { user, password, ...fields } = Object.fromEntries(new URLSearchParams(await text(request)));
    if (password === PASSWORD)
      return response.writeHead(303, { location: "/", "set-cookie": `user=${user}; Max-Age=3600` }).end();
    const by = request.headers.cookie?.match(/user=(\w+)/)?.[1];
    if (crm.needsLogin && !by) return respond(response, page(LOGIN, "CRM"));
    if (request.url === "/") await crm.onForm();
    if (request.url !== "/contacts") return respond(response, page(FORM, "CRM"));
    crm.contacts.push({ ...fields, ...(crm.needsLogin && { by }) });
    respond(response, page(`<p role="status">Added ${fields.name}.</p>`, "CRM"));
  });
  return Object.assign(crm, { url });
}

/** Signs in, in the tab that Backlot has opened at this site. Gives the tab. */
export async function signIn(home, { url }, user, profile) {
  const tab = await personAt(home, url, profile);
  await type(tab, "[name=user]", user);
  await type(tab, "[name=password]", PASSWORD);
  await tab.keyboard.press("Enter");
  await tab.getByText("New contact").waitFor();
  return tab;
}

/** The playbook of the format's page. `withLogin` adds the steps that a recording of the login would. */
export function addContact(crm, { withLogin = false } = {}) {
  const playbook = JSON.parse(local(block("playbook-format.md#the-playbook-format json"), { [CRM]: crm.url }));
  if (!withLogin) return playbook;
  playbook.steps.splice(1, 0, ...LOGIN_STEPS);
  return { ...playbook, login_parameters: LOGIN_PARAMETERS };
}

/** A host whose library has that playbook, with the options of `startHost`. */
export async function startWithPlaybook(t, crm, { withLogin, ...options } = {}) {
  const host = await startHost(t, options);
  await add(host, "Add contact", addContact(crm, { withLogin }));
  return host;
}
