// MUI: Select, Autocomplete and Slider.

import {
  Autocomplete,
  Checkbox,
  FormControl,
  InputLabel,
  ListItemText,
  MenuItem,
  Select,
  Slider,
  TextField,
  Typography,
} from "@mui/material";
import { useEffect, useState } from "react";

import { options, PEOPLE } from "../lists.mjs";
import { load, save, search } from "../parts/api.js";
import { Form } from "../parts/mui.jsx";
import { render, useValues } from "../parts/react.js";

const PRIORITIES = options("Very low", "Low", "Normal", "Very high", "High");
const TEAMS = options("Facilities", "Finance", "Legal", "Sales support", "Sales", "Support");
const TAGS = ["hardware", "network outage", "network", "onboarding", "printer", "software", "warranty"];

function Assignee({ value, onChange }) {
  const [words, setWords] = useState("");
  const [found, setFound] = useState([]);
  const [loading, setLoading] = useState(false);
  useEffect(() => {
    if (!words) return (setFound([]), setLoading(false));
    let current = true;
    setLoading(true);
    search("people", words).then((people) => current && (setFound(people), setLoading(false)));
    return () => (current = false);
  }, [words]);
  return (
    <Autocomplete
      autoHighlight
      options={found}
      loading={loading}
      filterOptions={(all) => all}
      getOptionLabel={({ name }) => name}
      isOptionEqualToValue={(one, other) => one.id === other.id}
      value={PEOPLE.find(({ id }) => id === value) ?? null}
      onChange={(_, person) => onChange(person?.id ?? null)}
      onInputChange={(_, text) => setWords(text)}
      renderInput={(params) => <TextField {...params} label="Assignee" />}
    />
  );
}

function Ticket({ record }) {
  const [ticket, set] = useValues({
    subject: "",
    priority: "",
    teams: [],
    assignee: null,
    tags: [],
    progress: 0,
    ...record,
  });
  return (
    <Form noun="Ticket" onSave={() => save(ticket)}>
      <TextField label="Subject" value={ticket.subject} onChange={({ target }) => set({ subject: target.value })} />
      <FormControl>
        <InputLabel id="priority-label">Priority</InputLabel>
        <Select
          labelId="priority-label"
          label="Priority"
          value={ticket.priority}
          onChange={({ target }) => set({ priority: target.value })}
        >
          {PRIORITIES.map(({ value, label }) => (
            <MenuItem key={value} value={value}>
              {label}
            </MenuItem>
          ))}
        </Select>
      </FormControl>
      <FormControl>
        <InputLabel id="teams-label">Teams</InputLabel>
        <Select
          multiple
          labelId="teams-label"
          label="Teams"
          value={ticket.teams}
          onChange={({ target }) => set({ teams: target.value })}
          renderValue={(chosen) => chosen.map((team) => TEAMS.find(({ value }) => value === team).label).join(", ")}
        >
          {TEAMS.map(({ value, label }) => (
            <MenuItem key={value} value={value}>
              <Checkbox checked={ticket.teams.includes(value)} />
              <ListItemText primary={label} />
            </MenuItem>
          ))}
        </Select>
      </FormControl>
      <Assignee value={ticket.assignee} onChange={(assignee) => set({ assignee })} />
      <Autocomplete
        multiple
        options={TAGS}
        value={ticket.tags}
        onChange={(_, tags) => set({ tags })}
        renderInput={(params) => <TextField {...params} label="Tags" />}
      />
      <div>
        <Typography id="progress-label">Progress</Typography>
        <Slider
          aria-labelledby="progress-label"
          step={5}
          valueLabelDisplay="auto"
          value={ticket.progress}
          onChange={(_, progress) => set({ progress })}
        />
      </div>
    </Form>
  );
}

render(<Ticket record={await load()} />);
