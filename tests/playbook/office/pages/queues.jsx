// MUI: Tabs.

import { Tab, Tabs, TextField } from "@mui/material";
import { useState } from "react";

import { load, patch } from "../parts/api.js";
import { Form } from "../parts/mui.jsx";
import { render, useValues } from "../parts/react.js";

function Queues({ queues }) {
  const [open, setOpen] = useState(queues[0].id);
  const [replies, set] = useValues(Object.fromEntries(queues.map(({ id, reply }) => [id, reply])));
  return (
    <>
      <Tabs value={open} onChange={(_, id) => setOpen(id)}>
        {queues.map(({ id, name }) => (
          <Tab key={id} value={id} label={name} id={`tab-${id}`} aria-controls={`panel-${id}`} />
        ))}
      </Tabs>
      <div key={open} role="tabpanel" id={`panel-${open}`} aria-labelledby={`tab-${open}`}>
        <Form noun="Queue" onSave={() => patch(open, { reply: replies[open] })}>
          <TextField
            label="Automatic reply"
            value={replies[open]}
            onChange={({ target }) => set({ [open]: target.value })}
          />
        </Form>
      </div>
    </>
  );
}

render(<Queues queues={await load()} />);
