// MUI X: DatePicker and TimeField. The plain DatePicker would differ by machine, as it asks whether there is a mouse.

import { TextField } from "@mui/material";
import { DesktopDatePicker, LocalizationProvider, MobileDatePicker, TimeField } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import dayjs from "dayjs";

import { load, save } from "../parts/api.js";
import { Form } from "../parts/mui.jsx";
import { render, useValues } from "../parts/react.js";

function Delivery({ record }) {
  const [{ reference, date, pickup, time }, set] = useValues({
    reference: record.reference ?? "",
    date: record.date ? dayjs(record.date) : null,
    pickup: null,
    time: record.time ? dayjs(`${record.date}T${record.time}`) : null,
  });
  const onSave = () =>
    save({
      reference,
      date: date?.format("YYYY-MM-DD") ?? "",
      pickup: pickup?.format("YYYY-MM-DD") ?? "",
      time: time?.format("HH:mm") ?? "",
    });
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Form noun="Delivery" onSave={onSave}>
        <TextField label="Reference" value={reference} onChange={({ target }) => set({ reference: target.value })} />
        <DesktopDatePicker
          label="Delivery date"
          value={date}
          onChange={(date) => set({ date })}
          shouldDisableDate={(day) => day.day() === 0}
        />
        <MobileDatePicker label="Pickup date" value={pickup} onChange={(pickup) => set({ pickup })} />
        <TimeField label="Arrival time" value={time} onChange={(time) => set({ time })} />
      </Form>
    </LocalizationProvider>
  );
}

render(<Delivery record={await load()} />);
