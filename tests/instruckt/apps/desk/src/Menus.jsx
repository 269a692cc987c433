import Button from "@mui/material/Button";
import Menu from "@mui/material/Menu";
import MenuItem from "@mui/material/MenuItem";
import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { useState } from "react";

export function RowMenu({ remove }) {
  return (
    <Dropdown.Root>
      <Dropdown.Trigger>More</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu">
          <Dropdown.Item>Rename</Dropdown.Item>
          <Dropdown.Item>Archive</Dropdown.Item>
          <Dropdown.Item onSelect={remove}>Forget</Dropdown.Item>
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function Chooser({ label, choices }) {
  const [anchor, setAnchor] = useState(null);
  return (
    <>
      <Button onClick={(event) => setAnchor(event.currentTarget)}>{label}</Button>
      <Menu anchorEl={anchor} open={Boolean(anchor)} onClose={() => setAnchor(null)}>
        {choices.map((choice) => (
          <MenuItem key={choice}>{choice}</MenuItem>
        ))}
      </Menu>
    </>
  );
}
