// MUI X: DataGrid.

import { DataGrid } from "@mui/x-data-grid";
import { useState } from "react";

import { load, patch } from "../parts/api.js";
import { Notice } from "../parts/mui.jsx";
import { render } from "../parts/react.js";

const COLUMNS = [
  { field: "name", headerName: "Product", flex: 1 },
  { field: "category", headerName: "Category", width: 180 },
  { field: "price", headerName: "Price", type: "number", width: 140, editable: true },
];

function Products({ rows }) {
  const [message, setMessage] = useState("");
  async function update(row) {
    await patch(row.id, { price: row.price });
    setMessage(`${row.name} saved.`);
    return row;
  }
  return (
    <div style={{ height: 420 }}>
      <DataGrid rows={rows} columns={COLUMNS} processRowUpdate={update} />
      <Notice message={message} onClose={() => setMessage("")} />
    </div>
  );
}

render(<Products rows={await load()} />);
