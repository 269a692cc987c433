// Radix, react-select and Select2.

const budget = (fields) => ({ "budgets/5": fields });
const project = (fields) => ({ "projects/9": fields });
const shipment = (fields) => ({ "shipments/1": fields });

/** The drawn control that stands under a label. */
const under = ({ page, text }, label) =>
  page
    .locator(".field")
    .filter({ has: text(label) })
    .locator(".select2-selection, [class$=-control]");
const result = ({ page }, name) => page.locator(".select2-results").getByText(name, { exact: true });

export default {
  "Radix Select by mouse": {
    at: "budgets/5",
    async show(I) {
      await I.click(I.field("Currency"), I.option("Swiss franc"));
      await I.save();
    },
    holds: budget({ currency: "swiss-franc" }),
    runs: [{ values: [["Swiss franc", "Canadian dollar"]], holds: budget({ currency: "canadian-dollar" }) }],
    absent: [["Swiss franc", "Dollar"]],
  },
  "Radix Select typed ahead while closed": {
    at: "budgets/5",
    async show(I) {
      await I.tabTo(I.field("Currency"));
      await I.type("po");
      await I.saveByKeys();
    },
    holds: budget({ currency: "pound-sterling" }),
    runs: [{ values: [["Pound sterling", "Swiss franc"]], holds: budget({ currency: "swiss-franc" }) }],
    absent: [["Pound sterling", "Swazi lilangeni"]],
  },
  "Radix DropdownMenu item": {
    at: "budgets/5",
    show: (I) => I.click(I.named("button", "Move to folder"), I.named("menuitem", "Next year")),
    holds: budget({ folder: "next-year" }),
    runs: [{ values: [["Next year", "Approved"]], holds: budget({ folder: "approved" }) }],
    absent: [["Next year", "Last year"]],
  },
  "Radix Slider by keys": {
    at: "budgets/5",
    async show(I) {
      await I.tabTo(I.page.getByRole("slider"));
      await I.press("PageUp", "ArrowRight", "ArrowRight");
      await I.saveByKeys();
    },
    holds: budget({ alertAt: 62 }),
    runs: [{ values: [["62", "27"]], holds: budget({ alertAt: 27 }) }],
    absent: [["62", "5"]],
  },
  "react-select single by mouse": {
    at: "projects/9",
    async show(I) {
      await I.click(under(I, "Stage"), I.option("Closed"));
      await I.save();
    },
    holds: project({ stage: "closed" }),
    runs: [{ values: [["Closed", "Launch"]], holds: project({ stage: "launch" }) }],
    absent: [["Closed", "Review"]],
  },
  "react-select single by arrow keys": {
    at: "projects/9",
    async show(I) {
      await I.tabTo(I.field("Stage"));
      await I.press("ArrowDown", "ArrowDown", "Enter");
      await I.saveByKeys();
    },
    holds: project({ stage: "design-review" }),
    runs: [{ values: [["Design review", "Design"]], holds: project({ stage: "design" }) }],
    absent: [["Design review", "Cancelled"]],
  },
  "react-select multi that holds values": {
    at: "projects/9",
    async show(I) {
      await I.click(I.named("button", "Remove Design"), under(I, "Skills needed"), I.option("Testing"));
      await I.save();
    },
    holds: project({ skills: ["sql", "testing"] }),
    runs: [
      {
        values: [[["Testing"], ["Copywriting", "Java"]]],
        holds: project({ skills: ["copywriting", "java", "sql"] }),
      },
    ],
    absent: [[["Testing"], ["SQL", "Script"]]],
  },
  "react-select async by keys": {
    at: "projects/9",
    async show(I) {
      await I.tabTo(I.field("Project lead"));
      await I.type("Bo");
      await I.see(I.option("Bo Chen"));
      await I.press("Enter");
      await I.saveByKeys();
    },
    holds: project({ lead: 103 }),
    runs: [{ values: [["Bo Chen", "Samantha Okafor"]], holds: project({ lead: 111 }) }],
    absent: [["Bo Chen", "Nora Quist"]],
  },
  "Select2 single by mouse": {
    at: "shipments/new",
    async show(I) {
      await I.click(under(I, "Country of origin"), result(I, "Brazil"));
      await I.save();
    },
    holds: shipment({ origin: "BR" }),
    runs: [{ values: [["Brazil", "Sudan"]], holds: shipment({ origin: "SD" }) }],
    absent: [["Brazil", "Atlantis"]],
  },
  "Select2 multiple by keys": {
    at: "shipments/new",
    async show(I) {
      await I.tabTo(under(I, "Handling"));
      await I.type("frag");
      await I.press("Enter");
      await I.type("keep");
      await I.press("Enter");
      await I.saveByKeys();
    },
    holds: shipment({ handling: ["fragile", "keep-dry"] }),
    runs: [{ values: [[["Fragile", "Keep dry"], ["Stackable"]]], holds: shipment({ handling: ["stackable"] }) }],
    absent: [
      [
        ["Fragile", "Keep dry"],
        ["Fragile", "Flammable"],
      ],
    ],
  },
  "Select2 with ajax": {
    at: "shipments/new",
    async show(I) {
      await I.click(under(I, "Consignee"), I.page.locator(".select2-dropdown input"));
      await I.type("north");
      await I.click(result(I, "Northwind Traders"));
      await I.save();
    },
    holds: shipment({ consignee: "507" }),
    runs: [{ values: [["Northwind Traders", "Globex"]], holds: shipment({ consignee: "505" }) }],
    absent: [["Northwind Traders", "Umbrella"]],
  },
  "Select2 lists that depend on each other": {
    at: "shipments/new",
    async show(I) {
      await I.click(under(I, "Route"), result(I, "Baltic"), under(I, "Port"), result(I, "Riga"));
      await I.save();
    },
    holds: shipment({ route: "Baltic", port: "riga" }),
    runs: [
      {
        values: [
          ["Baltic", "Pacific"],
          ["Riga", "Busan"],
        ],
        holds: shipment({ route: "Pacific", port: "busan" }),
      },
    ],
    absent: [["Riga", "Osaka"]],
  },
};
