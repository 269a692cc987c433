import Button from "@mui/material/Button";
import List from "@mui/material/List";
import ListItem from "@mui/material/ListItem";
import Typography from "@mui/material/Typography";

export function Product({ id }) {
  return (
    <main>
      <Typography variant="h4">{["Kettle", "Toaster"][id - 1]}</Typography>
      <Button variant="contained">Buy</Button>
    </main>
  );
}

export function Mail({ box }) {
  const subjects = box === "#inbox" ? ["Invoice", "Welcome", "Reminder"] : ["Offer", "Welcome", "Thanks"];
  return (
    <List>
      {subjects.map((subject, index) => (
        <ListItem key={index}>{subject}</ListItem>
      ))}
    </List>
  );
}
