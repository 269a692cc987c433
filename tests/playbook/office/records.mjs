// The records that the office starts with, by their addresses.

import { day, tuesday } from "./dates.mjs";
import { options, PEOPLE, STOCK } from "./lists.mjs";

const rows = (collection, names, fields) =>
  Object.fromEntries(
    names.map(({ value, label }, index) => [`${collection}/${value}`, { name: label, ...fields(index) }]),
  );

export const RECORDS = {
  "tickets/41": {
    subject: "Printer on the second floor jams",
    priority: "normal",
    teams: ["facilities", "support"],
    assignee: PEOPLE[2].id,
    tags: ["hardware"],
    progress: 20,
  },
  "deliveries/7": { reference: "DL-7007", date: tuesday(1, 8), time: "09:00" },
  ...rows("products", options("Desk lamp XL", "Desk lamp", "Monitor arm", "Office chair", "Standing desk"), (n) => ({
    category: n < 2 ? "Lighting" : "Furniture",
    price: [45, 30, 45, 180, 420][n],
  })),
  ...rows("queues", options("General", "Billing disputes", "Billing", "Returns", "Shipping"), () => ({ reply: "" })),
  "suppliers/12": {
    name: "Birch & Co",
    country: "FR",
    costCentre: "aarhus-audit",
    certificates: ["iso-9001"],
    office: "europe/spain/madrid",
    category: "paper",
    paymentDays: 30,
  },
  "campaigns/3": { name: "Spring sale", launch: tuesday(0, 12), review: day(0, 20), from: "", to: "", sendAt: "" },
  ...rows("orders", options("Acme Holdings", "Acme", "Birch & Co", "Globex Marine", "Globex", "Initech"), (n) => ({
    items: [3, 3, 12, 12, 1, 1][n],
    status: "Open",
    carrier: "",
  })),
  "budgets/5": { name: "Team travel", currency: "euro", alertAt: 50, folder: "drafts" },
  "projects/9": { name: "Website relaunch", stage: "planning", skills: ["design", "sql"], lead: PEOPLE[4].id },
  "customers/23": { name: "Dana Whitfield", phone: "+1 (555) 010-0199", creditLimit: "500", vat: "" },
  "articles/2": { title: "Opening hours", body: "<p>We are closed.</p>" },
  "reports/4": { name: "Late orders", code: "// No filter yet" },
  "webhooks/6": { name: "New order", code: "// No script yet" },
  "rules/8": { name: "Shipping fee", code: "// No rule yet" },
  ...rows("stock", STOCK, (n) => ({ aisle: "ABCD"[n % 4], quantity: 10 * (1 + (n % 3)), reorderAt: 10 })),
};
