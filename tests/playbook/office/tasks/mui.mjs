import { americanDigits, dayOfMonth, NO_SUCH_DAY, sunday, thursday, tuesday } from "../dates.mjs";

const ticket = (fields) => ({ "tickets/41": fields });
const newTicket = (fields) => ({ "tickets/2": fields });
const delivery = (fields) => ({ "deliveries/7": fields });
const newDelivery = (fields) => ({ "deliveries/2": fields });

const list = ({ page }, name) => page.getByRole("combobox", { name });
const segment = ({ named }, name) => named("spinbutton", name);
const price = ({ page, named }, product) =>
  page
    .getByRole("row")
    .filter({ has: named("gridcell", product) })
    .getByRole("gridcell")
    .last();

export default {
  "MUI Select by mouse": {
    at: "tickets/41",
    async show(I) {
      await I.click(list(I, "Priority"), I.option("Low"));
      await I.save();
    },
    holds: ticket({ priority: "low" }),
    runs: [{ values: [["Low", "High"]], holds: ticket({ priority: "high" }) }],
    absent: [["Low", "Urgent"]],
  },
  "MUI Select by keys": {
    at: "tickets/41",
    async show(I) {
      await I.tabTo(list(I, "Priority"));
      await I.press("Enter");
      await I.watch();
      await I.press("ArrowDown", "Enter");
      await I.watch();
      await I.saveByKeys();
    },
    holds: ticket({ priority: "very-high" }),
    runs: [{ values: [["Very high", "Low"]], holds: ticket({ priority: "low" }) }],
    absent: [["Very high", "Very"]],
  },
  "MUI multiple Select that holds values": {
    at: "tickets/41",
    async show(I) {
      await I.click(list(I, "Teams"), I.option("Facilities"), I.option("Legal"));
      await I.press("Escape");
      await I.save();
    },
    holds: ticket({ teams: ["legal", "support"] }),
    runs: [
      {
        values: [
          [
            ["Legal", "Support"],
            ["Facilities", "Finance", "Sales"],
          ],
        ],
        holds: ticket({ teams: ["facilities", "finance", "sales"] }),
      },
    ],
    absent: [
      [
        ["Legal", "Support"],
        ["Finance", "Marketing"],
      ],
    ],
  },
  "MUI Autocomplete with late suggestions by mouse": {
    at: "tickets/new",
    async show(I) {
      await I.click(I.field("Subject"));
      await I.type("No sound in room 4");
      await I.click(list(I, "Assignee"));
      await I.type("pri");
      await I.click(I.option("Priya Nair"));
      await I.save();
    },
    holds: newTicket({ subject: "No sound in room 4", assignee: 109, progress: 0 }),
    runs: [
      {
        values: [
          ["No sound in room 4", "Lift is stuck"],
          ["Priya Nair", "Ian Ross"],
        ],
        holds: newTicket({ subject: "Lift is stuck", assignee: 108, progress: 0 }),
      },
    ],
    absent: [["Priya Nair", "Nora Quist"]],
  },
  "MUI Autocomplete with late suggestions by keys": {
    at: "tickets/41",
    async show(I) {
      await I.tabTo(list(I, "Assignee"));
      await I.typeOver("Carlos Mendes");
      await I.see(I.option("Carlos Mendes"));
      await I.press("Enter");
      await I.saveByKeys();
    },
    holds: ticket({ assignee: 104 }),
    runs: [{ values: [["Carlos Mendes", "Anna Lee"]], holds: ticket({ assignee: 102 }) }],
    absent: [["Carlos Mendes", "Anne Roth"]],
  },
  "MUI multiple Autocomplete": {
    at: "tickets/41",
    async show(I) {
      await I.click(list(I, "Tags"), I.option("printer"));
      await I.type("warr");
      await I.press("ArrowDown", "Enter");
      await I.save();
    },
    holds: ticket({ tags: ["hardware", "printer", "warranty"] }),
    runs: [
      {
        values: [
          [
            ["printer", "warranty"],
            ["network", "software"],
          ],
        ],
        holds: ticket({ tags: ["hardware", "network", "software"] }),
      },
    ],
    absent: [
      [
        ["printer", "warranty"],
        ["hardware", "billing"],
      ],
    ],
  },
  "MUI Slider by mouse": {
    at: "tickets/41",
    async show(I) {
      await I.slide(I.page.locator(".MuiSlider-thumb"), I.page.locator(".MuiSlider-rail"), 0.6);
      await I.save();
    },
    holds: ticket({ progress: 60 }),
    runs: [{ values: [["60", "85"]], holds: ticket({ progress: 85 }) }],
    absent: [["60", "140"]],
  },
  "MUI DatePicker by calendar": {
    at: "deliveries/new",
    async show(I) {
      await I.click(I.named("button", "Choose date").first(), I.named("button", "Next month"));
      await I.watch();
      await I.click(I.named("gridcell", dayOfMonth(tuesday(1, 15))).last());
      await I.save();
    },
    holds: newDelivery({ date: tuesday(1, 15) }),
    runs: [{ values: [[tuesday(1, 15), thursday(40, 3)]], holds: newDelivery({ date: thursday(40, 3) }) }],
    absent: [[tuesday(1, 15), sunday(2, 10)]],
  },
  "MUI DatePicker in a dialog with OK": {
    at: "deliveries/7",
    async show(I) {
      await I.click(I.named("button", "Choose date"), I.named("button", "Next month"));
      await I.watch();
      await I.click(I.named("gridcell", dayOfMonth(tuesday(1, 15))).last(), I.named("button", "OK"));
      await I.save();
    },
    holds: delivery({ pickup: tuesday(1, 15) }),
    runs: [
      { values: [[tuesday(1, 15), thursday(5, 3)]], holds: delivery({ pickup: thursday(5, 3) }) },
      { values: [[tuesday(1, 15), thursday(-400, 9)]], holds: delivery({ pickup: thursday(-400, 9) }) },
    ],
    absent: [[tuesday(1, 15), NO_SUCH_DAY]],
  },
  "MUI DatePicker by typed segments": {
    at: "deliveries/7",
    async show(I) {
      await I.click(segment(I, "Month").first());
      await I.type(americanDigits(thursday(3, 14)));
      await I.save();
    },
    holds: delivery({ date: thursday(3, 14) }),
    runs: [{ values: [[thursday(3, 14), tuesday(-4, 1)]], holds: delivery({ date: tuesday(-4, 1) }) }],
    absent: [[thursday(3, 14), NO_SUCH_DAY]],
  },
  "MUI TimeField by keys": {
    at: "deliveries/7",
    async show(I) {
      await I.tabTo(segment(I, "Hours"));
      await I.type("0230P");
      await I.saveByKeys();
    },
    holds: delivery({ time: "14:30" }),
    runs: [{ values: [["14:30", "08:05"]], holds: delivery({ time: "08:05" }) }],
    absent: [["14:30", "25:70"]],
  },
  "MUI DataGrid cell": {
    at: "products",
    async show(I) {
      await I.doubleClick(price(I, "Monitor arm"));
      await I.typeOver("52");
      await I.press("Enter");
    },
    holds: { "products/monitor-arm": { price: 52 } },
    runs: [
      {
        values: [
          ["Monitor arm", "Desk lamp"],
          ["52", "34"],
        ],
        holds: { "products/desk-lamp": { price: 34 } },
      },
    ],
    absent: [["Monitor arm", "Bookcase"]],
  },
  "MUI Tabs": {
    at: "queues",
    async show(I) {
      await I.click(I.named("tab", "Returns"), I.field("Automatic reply"));
      await I.type("We answer within a day.");
      await I.save();
    },
    holds: { "queues/returns": { reply: "We answer within a day." } },
    runs: [
      {
        values: [
          ["Returns", "Billing"],
          ["We answer within a day.", "Back on Monday."],
        ],
        holds: { "queues/billing": { reply: "Back on Monday." } },
      },
    ],
    absent: [["Returns", "Press"]],
  },
};
