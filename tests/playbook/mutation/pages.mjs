// The pages that are changed. Which wordings mean the same, and which do not, is model-labelled.

import { h } from "./tree.mjs";

const words = (text) => text?.split("|") ?? [];
const slug = (text) => text.toLowerCase().replace(/\W+/g, "_");

/** `wordings` are the label and its equals, and `unlike` its false friends, each joined by "|". */
function control(tag, wordings, unlike, attributes = {}) {
  const says = words(wordings);
  return h(
    tag,
    { class: "btn", unit: true, says, unlike: words(unlike), target: unlike && says[0], ...attributes },
    says[0],
  );
}
const button = (wordings, unlike, attributes) => control("button", wordings, unlike, { type: "button", ...attributes });
const submit = (wordings, unlike) => control("button", wordings, unlike, { type: "submit", class: "btn primary" });
const link = (href, wordings, unlike) => control("a", wordings, unlike, { href, class: "nav-link" });

function field(name, wordings, unlike, { tag = "input", options = [], ...attributes } = {}) {
  const says = words(wordings);
  const input = h(
    tag,
    { id: `id_${name}`, name, class: "input", target: unlike && name, ...attributes },
    options.map((it) => h("option", {}, it)),
  );
  const label = h("label", { for: `id_${name}`, says, unlike: words(unlike) }, says[0]);
  return h("div", { class: "field", unit: true }, attributes.type === "checkbox" ? [input, label] : [label, input]);
}

const navigation = () =>
  h("nav", { list: true }, link("/", "Home"), link("/reports", "Reports"), link("/settings", "Settings|Preferences"));

const contact = h(
  "div",
  {},
  navigation(),
  h("h1", { says: words("New contact|Add a contact|Create contact") }, "New contact"),
  h(
    "form",
    { action: "/contacts" },
    h(
      "div",
      { list: true, more: [field("title", "Job title"), field("site", "Website")] },
      field("full_name", "Full name|Name|Contact name|Your name", "Company name|Username|Manager's name"),
      field(
        "email",
        "Email|E-mail address|Email address|Contact email",
        "Confirm email|Backup email|Assistant's email",
        { type: "email" },
      ),
      field("phone", "Phone|Phone number|Telephone|Tel.", "Fax|Emergency phone|Phone extension", { type: "tel" }),
      field("notes", "Notes|Comments|Remarks|Any notes?", "Private notes|Address", { tag: "textarea" }),
      field("vip", "Send me updates|Send updates|Keep me updated", "Send me offers|Do not send me updates", {
        type: "checkbox",
      }),
    ),
    h(
      "div",
      { class: "actions", list: true },
      button("Cancel|Back"),
      submit(
        "Save|Save contact|Create|Add contact|Submit",
        "Save draft|Save and add another|Delete|Save and send invitation",
      ),
    ),
  ),
);

const invoice = (number, customer, sum, target) =>
  h(
    "tr",
    { unit: true },
    h("td", {}, number),
    h("td", {}, customer),
    h("td", {}, sum),
    h(
      "td",
      { list: true },
      link(`/invoices/${number}`, "View|Open|Show", target && "Edit|View payments"),
      button("Remind|Send reminder|Nudge", target && "Remind all|Refund|Cancel reminder"),
      button("Void"),
    ),
  );

const invoices = h(
  "div",
  {},
  navigation(),
  h("h1", { says: words("Invoices|All invoices|Bills") }, "Invoices"),
  h(
    "div",
    { class: "toolbar", list: true },
    field("q", "Search|Search invoices|Find", "Search help|Invoice prefix", { type: "search" }),
    button("Export CSV|Download CSV|Export as CSV", "Export PDF|Import CSV|Export all as CSV"),
    button("New invoice|Create invoice|Add invoice|+ New", "New quote|New credit note|Delete invoice"),
  ),
  h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        ["Number", "Customer", "Amount", "Actions"].map((it) => h("th", {}, it)),
      ),
    ),
    h(
      "tbody",
      {
        list: true,
        more: [
          invoice("INV-1020", "Birch & Co", "$75.00"),
          invoice("INV-202", "Birch & Sons", "$120.00"),
          invoice("INV-105", "Yew AG", "$8.00"),
        ],
      },
      invoice("INV-101", "Alder Ltd", "$40.00"),
      invoice("INV-102", "Birch & Co", "$120.00", true),
      invoice("INV-103", "Cedar Inc", "$120.00"),
    ),
  ),
);

const product = (name, price, target) =>
  h(
    "div",
    { class: "product", unit: true },
    h("h3", {}, name),
    h("p", {}, price),
    h(
      "div",
      { list: true },
      button("Add to cart|Add to basket|Add to bag", target && "Buy now|Add to wish list|Remove from cart"),
      button("Compare"),
    ),
  );

const shop = h(
  "div",
  {},
  h(
    "header",
    { list: true },
    link("/deals", "Deals"),
    link("/cart", "Cart|Basket|View cart|Cart (2)", "Empty cart|Checkout"),
    link("/account", "Account|My account|Profile", "Close account|Accounting"),
  ),
  h("h1", {}, "Kitchen"),
  field("sort", "Sort by|Sort|Order by", "Group by|Ship to", { tag: "select", options: ["Price", "Rating", "Newest"] }),
  h(
    "div",
    {
      list: true,
      more: [product("Toaster Pro", "$59.00"), product("Mini toaster", "$19.00"), product("Whisk", "$29.00")],
    },
    product("Kettle", "$24.00"),
    product("Toaster", "$29.00", true),
    product("Blender", "$49.00"),
  ),
);

const address = (wordings, target) =>
  h(
    "fieldset",
    { unit: true },
    h("legend", { says: words(wordings) }, words(wordings)[0]),
    h(
      "div",
      { list: true },
      field(
        `${slug(words(wordings)[0])}_street`,
        "Street|Street address|Address line",
        target && "Street number|Apartment",
      ),
      field(`${slug(words(wordings)[0])}_zip`, "Postcode|Postal code|ZIP code", target && "Door code|Discount code"),
    ),
  );

const checkout = h(
  "div",
  {},
  h("h1", {}, "Checkout"),
  h(
    "form",
    { action: "/checkout" },
    h(
      "div",
      { list: true, more: [address("Gift recipient"), address("Pickup point")] },
      address("Billing address|Billing"),
      address("Shipping address|Delivery address|Shipping", true),
    ),
    h(
      "div",
      { list: true },
      button("Back"),
      submit("Continue|Next|Proceed|Continue to checkout", "Continue shopping|Pay now|Place order"),
    ),
  ),
);

const panel = (title, action, target) =>
  h(
    "section",
    { unit: true },
    h("h2", { says: words(title) }, words(title)[0]),
    field(slug(words(title)[0]), `${action}`, undefined, { type: "checkbox" }),
    button("Save|Save changes|Apply|Update", target && "Reset|Save as default"),
  );

const settings = h(
  "div",
  {},
  navigation(),
  h("h1", {}, "Settings"),
  h(
    "div",
    { list: true, more: [panel("Security", "Ask for a code"), panel("Notification history", "Keep for a year")] },
    panel("Profile|Your profile", "Show my photo"),
    panel("Notifications|Notification settings", "Weekly digest", true),
    panel("Privacy", "Share usage data"),
  ),
  h(
    "footer",
    { list: true },
    button("Sign out|Log out|Logout", "Sign out everywhere|Sign up"),
    link("/help", "Help|Support|Help centre", "Help us improve|Legal"),
  ),
);

const member = (name, email, target) =>
  h(
    "li",
    { unit: true },
    h("div", {}, name),
    h("div", {}, email),
    button(
      "Resend invitation|Resend invite|Send invitation again",
      target && "Revoke invitation|Resend all invitations",
    ),
    button("Remove|Delete", target && "Remove all|Rename"),
  );

const team = h(
  "div",
  {},
  h("h1", {}, "Team"),
  h(
    "ul",
    { list: true, more: [member("Kim Lee", "kim.lee@example.org"), member("Kim Leeds", "leeds@example.test")] },
    member("Jo Park", "jo@example.test"),
    member("Kim Lee", "kim@example.test", true),
    member("Sam Roy", "sam@example.test"),
  ),
);

export default { contact, invoices, shop, checkout, settings, team };
