// AG Grid, with more rows than it draws.

import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

import { load, patch } from "../parts/api.js";
import { report } from "../parts/plain.js";

ModuleRegistry.registerModules([AllCommunityModule]);

const rowData = await load();
document.querySelector("#app").innerHTML = `
  <div class="field"><input id="filter" class="input" placeholder="Filter parts" autocomplete="off"></div>
  <div id="grid" style="height: 440px"></div>`;

const grid = createGrid(document.querySelector("#grid"), {
  rowData,
  getRowId: ({ data }) => data.id,
  defaultColDef: { flex: 1 },
  columnDefs: [
    { field: "name", headerName: "Part" },
    { field: "aisle" },
    { field: "quantity", editable: true },
    { field: "reorderAt", editable: true },
  ],
  async onCellValueChanged({ data, colDef, newValue }) {
    await patch(data.id, { [colDef.field]: newValue });
    report(`${data.name} saved.`);
  },
});

document
  .querySelector("#filter")
  .addEventListener("input", ({ target }) => grid.setGridOption("quickFilterText", target.value));
