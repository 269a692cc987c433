// flatpickr, masked fields and AG Grid.

import { day, inWords, sunday, thursday, tuesday } from "../dates.mjs";

const booking = (fields) => ({ "bookings/1": fields });
const customer = (fields) => ({ "customers/23": fields });

const calendar = ({ page }) => page.locator(".flatpickr-calendar.open");
const nextMonth = (I) => calendar(I).locator(".flatpickr-next-month");
const date = (I, iso) => calendar(I).getByLabel(inWords(iso));
const cell = ({ page, named }, part, column) =>
  page
    .getByRole("row")
    .filter({ has: named("gridcell", part) })
    .locator(`[col-id=${column}]`);

export default {
  "flatpickr date": {
    at: "bookings/new",
    async show(I) {
      await I.click(I.field("Guest"));
      await I.type("Bo Chen");
      await I.click(I.page.locator("#visit + input"), nextMonth(I), date(I, tuesday(1, 15)));
      await I.save();
    },
    holds: booking({ guest: "Bo Chen", visit: tuesday(1, 15) }),
    runs: [
      {
        values: [
          ["Bo Chen", "Ian Ross"],
          [tuesday(1, 15), thursday(-5, 1)],
        ],
        holds: booking({ guest: "Ian Ross", visit: thursday(-5, 1) }),
      },
    ],
    absent: [[tuesday(1, 15), sunday(2, 10)]],
  },
  "flatpickr range": {
    at: "bookings/new",
    async show(I) {
      await I.click(I.field("Hotel stay"), nextMonth(I), date(I, day(1, 10)), date(I, day(1, 14)));
      await I.save();
    },
    holds: booking({ stay: `${day(1, 10)} to ${day(1, 14)}` }),
    runs: [
      {
        values: [
          [day(1, 10), day(3, 26)],
          [day(1, 14), day(4, 20)],
        ],
        holds: booking({ stay: `${day(3, 26)} to ${day(4, 20)}` }),
      },
    ],
    absent: [[day(1, 10), day(-1, 10)]],
  },
  "Inputmask phone in an empty field": {
    at: "customers/new",
    async show(I) {
      await I.click(I.field("Phone"));
      await I.type("5550100100");
      await I.save();
    },
    holds: { "customers/2": { phone: "+1 (555) 010-0100" } },
    runs: [
      {
        values: [["+1 (555) 010-0100", "+1 (212) 555-0147"]],
        holds: { "customers/2": { phone: "+1 (212) 555-0147" } },
      },
      { values: [["+1 (555) 010-0100", "4155550123"]], holds: { "customers/2": { phone: "+1 (415) 555-0123" } } },
    ],
    absent: [["+1 (555) 010-0100", "ask reception"]],
  },
  "Inputmask phone typed over by keys": {
    at: "customers/23",
    async show(I) {
      await I.tabTo(I.field("Phone"));
      await I.typeOver("3125550111");
      await I.press("Enter");
    },
    holds: customer({ phone: "+1 (312) 555-0111" }),
    runs: [{ values: [["+1 (312) 555-0111", "+1 (617) 555-0181"]], holds: customer({ phone: "+1 (617) 555-0181" }) }],
    absent: [["+1 (312) 555-0111", "+44 20 7946 0958 12"]],
  },
  "AutoNumeric amount": {
    at: "customers/23",
    async show(I) {
      await I.click(I.field("Credit limit"));
      await I.typeOver("1250.75");
      await I.save();
    },
    holds: customer({ creditLimit: "1250.75" }),
    runs: [
      { values: [["$1,250.75", "$48,000.25"]], holds: customer({ creditLimit: "48000.25" }) },
      { values: [["$1,250.75", "7300"]], holds: customer({ creditLimit: "7300" }) },
    ],
    absent: [["$1,250.75", "250000"]],
  },
  "IMask number with letters": {
    at: "customers/23",
    async show(I) {
      await I.click(I.field("VAT number"));
      await I.type("pt501964843");
      await I.save();
    },
    holds: customer({ vat: "PT501964843" }),
    runs: [
      { values: [["PT 501.964.843", "DE 811.907.980"]], holds: customer({ vat: "DE811907980" }) },
      { values: [["PT 501.964.843", "EE100931558"]], holds: customer({ vat: "EE100931558" }) },
    ],
    absent: [["PT 501.964.843", "123456"]],
  },
  "AG Grid cell, and then one in a row that is not yet drawn": {
    at: "stock",
    async show(I) {
      await I.doubleClick(cell(I, "Anchor M8", "quantity"));
      await I.typeOver("75");
      await I.press("Enter");
    },
    holds: { "stock/anchor-m8": { quantity: 75 } },
    runs: [
      {
        values: [
          ["Anchor M8", "Rivet M6"],
          ["75", "240"],
        ],
        holds: { "stock/rivet-m6": { quantity: 240 } },
      },
    ],
    absent: [["Anchor M8", "Anchor M1"]],
  },
  "AG Grid cell typed into, in a row that was searched for": {
    at: "stock",
    async show(I) {
      await I.click(I.page.getByPlaceholder("Filter parts"));
      await I.type("Hinge M12");
      await I.watch();
      await I.click(cell(I, "Hinge M12", "reorderAt"));
      await I.type("35");
      await I.press("Enter");
    },
    holds: { "stock/hinge-m12": { reorderAt: 35 } },
    runs: [
      {
        values: [
          ["Hinge M12", "Washer M4"],
          ["35", "8"],
        ],
        holds: { "stock/washer-m4": { reorderAt: 8 } },
      },
    ],
    absent: [["Hinge M12", "Hinge M2"]],
  },
};
