import Button from "@mui/material/Button";
import Chip from "@mui/material/Chip";
import Dialog from "@mui/material/Dialog";
import DialogActions from "@mui/material/DialogActions";
import DialogTitle from "@mui/material/DialogTitle";
import Pagination from "@mui/material/Pagination";
import Stack from "@mui/material/Stack";
import Table from "@mui/material/Table";
import TableBody from "@mui/material/TableBody";
import TableCell from "@mui/material/TableCell";
import TableHead from "@mui/material/TableHead";
import TableRow from "@mui/material/TableRow";
import TableSortLabel from "@mui/material/TableSortLabel";
import TextField from "@mui/material/TextField";
import Typography from "@mui/material/Typography";
import { useState } from "react";

import { Chooser, RowMenu } from "./Menus.jsx";

// Each page has the same plans in the same order, and rows are keyed by their place, so React uses them again.
const PLANS = ["Trial", "Basic", "Team", "Scale"];
const CUSTOMERS = "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine"
  .split(" ")
  .map((name, index) => ({ name, mail: `${name.toLowerCase()}@shop.example`, plan: PLANS[index % 4] }));

function CustomerRow({ customer, edit, remove }) {
  return (
    <TableRow>
      <TableCell>{customer.name}</TableCell>
      <TableCell>{customer.mail}</TableCell>
      <TableCell>
        <Chip label={customer.plan} />
      </TableCell>
      <TableCell>
        <Button onClick={edit}>Edit</Button>
        <RowMenu remove={remove} />
      </TableCell>
    </TableRow>
  );
}

export default function Customers() {
  const [customers, setCustomers] = useState(CUSTOMERS);
  const [page, setPage] = useState(1);
  const [search, setSearch] = useState("");
  const [edited, setEdited] = useState(null);
  const found = customers.filter(({ name }) => name.toLowerCase().includes(search));
  return (
    <main>
      <Typography variant="h4">Our customers</Typography>
      <Stack direction="row" spacing={2} sx={{ my: 2 }}>
        <TextField label="Search" value={search} onChange={(event) => (setSearch(event.target.value), setPage(1))} />
        <Chooser label="Region" choices={["Africa", "America", "Europe"]} />
        <Chooser label="Market" choices={["Africa", "Asia", "Europe"]} />
        <Button variant="contained">Export</Button>
      </Stack>
      <Table>
        <TableHead>
          <TableRow>
            <TableCell>
              <TableSortLabel onClick={() => setCustomers(customers.toReversed())}>Name</TableSortLabel>
            </TableCell>
            <TableCell>Mail</TableCell>
            <TableCell>Plan</TableCell>
            <TableCell>Actions</TableCell>
          </TableRow>
        </TableHead>
        <TableBody>
          {found.slice(page * 4 - 4, page * 4).map((customer, index) => (
            <CustomerRow
              key={index}
              customer={customer}
              edit={() => setEdited(customer)}
              remove={() => setCustomers(customers.filter((other) => other !== customer))}
            />
          ))}
        </TableBody>
      </Table>
      <Pagination count={Math.ceil(found.length / 4)} page={page} onChange={(_, next) => setPage(next)} />
      <Dialog open={Boolean(edited)} onClose={() => setEdited(null)}>
        <DialogTitle>Change {edited?.name}</DialogTitle>
        <DialogActions>
          <Button onClick={() => setEdited(null)}>Keep</Button>
        </DialogActions>
      </Dialog>
    </main>
  );
}
