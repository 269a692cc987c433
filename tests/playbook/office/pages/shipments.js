// Select2: single, multiple, ajax, and a list that depends on another. It posts a classic form.

import $ from "jquery";
import select2 from "select2";
import "select2/dist/css/select2.css";

import { COUNTRIES, options } from "../lists.mjs";
import { field, showForm } from "../parts/plain.js";

select2(window, $);

const HANDLING = options("Fragile", "Keep dry", "Not stackable", "Stackable", "Refrigerated", "This way up");
const PORTS = {
  Atlantic: options("Bilbao", "Porto Santo", "Porto", "Southampton"),
  Baltic: options("Gdansk", "Riga", "Tallinn"),
  Pacific: options("Busan New Port", "Busan", "Osaka", "Vancouver"),
};

const html = (all) => all.map(({ value, label }) => `<option value="${value}">${label}</option>`).join("");
const list = (id, label, all) =>
  field(id, label, `<select id="${id}" name="${id}"><option></option>${html(all)}</select>`);

showForm({
  noun: "Shipment",
  fields: [
    list("consignee", "Consignee", []),
    list("origin", "Country of origin", COUNTRIES),
    field("handling", "Handling", `<select id="handling" name="handling[]" multiple>${html(HANDLING)}</select>`),
    list(
      "route",
      "Route",
      Object.keys(PORTS).map((name) => ({ value: name, label: name })),
    ),
    list("port", "Port", []),
  ],
  submit: (form) => $.post("/api/shipments", $(form).serialize()),
});

$.fn.select2.defaults.set("width", "100%");
$("#origin, #port").select2({ placeholder: "Select one" });
$("#handling").select2();
$("#route")
  .select2({ placeholder: "Select one", minimumResultsForSearch: Infinity })
  .on("change", ({ target }) =>
    $("#port")
      .html(`<option></option>${html(PORTS[target.value])}`)
      .trigger("change"),
  );
$("#consignee").select2({
  placeholder: "Search for a company",
  minimumInputLength: 2,
  ajax: {
    url: "/api/companies",
    delay: 250,
    processResults: (companies) => ({ results: companies.map(({ id, name }) => ({ id, text: name })) }),
  },
});
