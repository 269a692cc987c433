import { Alert, Button, Snackbar, Stack } from "@mui/material";
import { useState } from "react";

export const Notice = ({ message, onClose }) => (
  <Snackbar open={Boolean(message)} onClose={onClose} anchorOrigin={{ vertical: "bottom", horizontal: "right" }}>
    <Alert severity="success">{message}</Alert>
  </Snackbar>
);

export function Form({ noun, onSave, children }) {
  const [message, setMessage] = useState("");
  async function submit(event) {
    event.preventDefault();
    await onSave();
    setMessage(`${noun} saved.`);
  }
  return (
    <form className="card" noValidate onSubmit={submit}>
      <Stack spacing={3}>
        {children}
        <Button type="submit" variant="contained" sx={{ alignSelf: "start" }}>
          Save {noun.toLowerCase()}
        </Button>
      </Stack>
      <Notice message={message} onClose={() => setMessage("")} />
    </form>
  );
}
