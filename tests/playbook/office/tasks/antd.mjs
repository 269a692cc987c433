import { day, dayFirst, NO_SUCH_DAY, sunday, thursday, tuesday } from "../dates.mjs";

const supplier = (fields) => ({ "suppliers/12": fields });
const campaign = (fields) => ({ "campaigns/3": fields });

const popup = ({ page }) => page.locator(".ant-select-dropdown, .ant-picker-dropdown").filter({ visible: true }).last();
const item = (I, label) => popup(I).getByText(label, { exact: true });
const box = ({ page, field }, label) => page.locator(".ant-select").filter({ has: field(label) });
const cell = (I, date) => popup(I).locator(`.ant-picker-cell-in-view[title="${date}"]`);
const nextMonth = (I) => popup(I).locator(".ant-picker-header-next-btn").filter({ visible: true });
const row = ({ page, named }, customer) => page.getByRole("row").filter({ has: named("cell", customer) });

export default {
  "Ant Design virtual Select of 500": {
    at: "suppliers/12",
    async show(I) {
      await I.click(box(I, "Cost centre"));
      await I.wheelTo(item(I, "Athens Design"), popup(I));
      await I.click(item(I, "Athens Design"));
      await I.save();
    },
    holds: supplier({ costCentre: "athens-design" }),
    runs: [{ values: [["Athens Design", "Porto Legal"]], holds: supplier({ costCentre: "porto-legal" }) }],
    absent: [["Athens Design", "Paris Legal"]],
  },
  "Ant Design Select with search by mouse": {
    at: "suppliers/12",
    async show(I) {
      await I.click(box(I, "Country"));
      await I.type("port");
      await I.click(item(I, "Portugal"));
      await I.save();
    },
    holds: supplier({ country: "PT" }),
    runs: [{ values: [["Portugal", "Guinea"]], holds: supplier({ country: "GN" }) }],
    absent: [["Portugal", "Atlantis"]],
  },
  "Ant Design Select with search by keys": {
    at: "suppliers/12",
    async show(I) {
      await I.tabTo(I.field("Country"));
      await I.type("Jap");
      await I.see(item(I, "Japan"));
      await I.press("Enter");
      await I.saveByKeys();
    },
    holds: supplier({ country: "JP" }),
    runs: [{ values: [["Japan", "Niger"]], holds: supplier({ country: "NE" }) }],
    absent: [["Japan", "Bissau"]],
  },
  "Ant Design multiple Select that holds a value": {
    at: "suppliers/12",
    async show(I) {
      await I.click(box(I, "Certificates"), item(I, "FSC"), item(I, "B Corp"), I.named("heading", "Suppliers"));
      await I.save();
    },
    holds: supplier({ certificates: ["b-corp", "fsc", "iso-9001"] }),
    runs: [
      {
        values: [
          [
            ["FSC", "B Corp"],
            ["Fairtrade", "ISO 14001"],
          ],
        ],
        holds: supplier({ certificates: ["fairtrade", "iso-14001", "iso-9001"] }),
      },
    ],
    absent: [
      [
        ["FSC", "B Corp"],
        ["FSC", "ISO 900"],
      ],
    ],
  },
  "Ant Design Cascader": {
    at: "suppliers/12",
    async show(I) {
      await I.click(box(I, "Nearest office"), item(I, "Europe"), item(I, "Portugal"), item(I, "Lisbon"));
      await I.save();
    },
    holds: supplier({ office: "europe/portugal/lisbon" }),
    runs: [
      {
        values: [["Europe / Portugal / Lisbon", "Americas / Mexico / Valladolid"]],
        holds: supplier({ office: "americas/mexico/valladolid" }),
      },
    ],
    absent: [["Europe / Portugal / Lisbon", "Americas / Brazil / Porto"]],
  },
  "Ant Design TreeSelect": {
    at: "suppliers/12",
    async show(I) {
      const equipment = popup(I).locator(".ant-select-tree-treenode", { hasText: "Equipment" });
      await I.click(box(I, "Category"), equipment.locator(".ant-select-tree-switcher"));
      await I.watch();
      await I.click(item(I, "Phones"));
      await I.save();
    },
    holds: supplier({ category: "phones" }),
    runs: [{ values: [["Phones", "Cleaning"]], holds: supplier({ category: "cleaning" }) }],
    absent: [["Phones", "Tablets"]],
  },
  "Ant Design InputNumber by its arrows": {
    at: "suppliers/12",
    async show(I) {
      const up = I.named("button", "Increase Value");
      await I.field("Days to pay").hover();
      await I.click(up, up, up);
      await I.save();
    },
    holds: supplier({ paymentDays: 33 }),
    runs: [{ values: [["33", "14"]], holds: supplier({ paymentDays: 14 }) }],
    absent: [["33", "120"]],
  },
  "Ant Design DatePicker by calendar": {
    at: "campaigns/3",
    async show(I) {
      await I.click(I.field("Launch date"), nextMonth(I), nextMonth(I), cell(I, tuesday(2, 15)));
      await I.save();
    },
    holds: campaign({ launch: tuesday(2, 15) }),
    runs: [{ values: [[tuesday(2, 15), thursday(-3, 22)]], holds: campaign({ launch: thursday(-3, 22) }) }],
    absent: [[tuesday(2, 15), sunday(1, 10)]],
  },
  "Ant Design DatePicker typed": {
    at: "campaigns/3",
    async show(I) {
      await I.click(I.field("Review date"));
      await I.typeOver(dayFirst(day(2, 17)));
      await I.press("Tab");
      await I.click(I.named("heading", "Campaigns"));
      await I.save();
    },
    holds: campaign({ review: day(2, 17) }),
    runs: [{ values: [[dayFirst(day(2, 17)), dayFirst(day(14, 3))]], holds: campaign({ review: day(14, 3) }) }],
    absent: [[dayFirst(day(2, 17)), dayFirst(NO_SUCH_DAY)]],
  },
  "Ant Design RangePicker": {
    at: "campaigns/3",
    async show(I) {
      await I.click(I.field("Offer period"), cell(I, day(1, 10)), cell(I, day(1, 18)));
      await I.save();
    },
    holds: campaign({ from: day(1, 10), to: day(1, 18) }),
    runs: [
      {
        values: [
          [day(1, 10), day(4, 27)],
          [day(1, 18), day(6, 2)],
        ],
        holds: campaign({ from: day(4, 27), to: day(6, 2) }),
      },
    ],
    absent: [[day(1, 10), day(-1, 10)]],
  },
  "Ant Design TimePicker": {
    at: "campaigns/3",
    async show(I) {
      const column = (index, text) => popup(I).locator("ul").nth(index).getByText(text, { exact: true });
      await I.click(I.field("Send emails at"), column(0, "07"), column(1, "15"), I.named("button", "OK"));
      await I.save();
    },
    holds: campaign({ sendAt: "07:15" }),
    runs: [{ values: [["07:15", "18:45"]], holds: campaign({ sendAt: "18:45" }) }],
    absent: [["07:15", "03:30"]],
  },
  "Ant Design Select in a Modal": {
    at: "orders",
    async show(I) {
      await I.click(row(I, "Initech").getByText("Assign carrier"), box(I, "Carrier"), item(I, "Rail Cargo"));
      await I.click(I.named("button", "OK"));
    },
    holds: { "orders/initech": { carrier: "rail-cargo" } },
    runs: [
      {
        values: [
          ["Initech", "Globex"],
          ["Rail Cargo", "Parcel Post"],
        ],
        holds: { "orders/globex": { carrier: "parcel-post" } },
      },
    ],
    absent: [["Rail Cargo", "Air Mail"]],
  },
  "Ant Design Table row action": {
    at: "orders",
    show: (I) => I.click(row(I, "Birch & Co").getByText("Hold")),
    holds: { "orders/birch-co": { status: "On hold" } },
    runs: [{ values: [["Birch & Co", "Acme"]], holds: { "orders/acme": { status: "On hold" } } }],
    absent: [["Birch & Co", "Marine"]],
  },
};
