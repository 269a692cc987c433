import * as Menu from "@radix-ui/react-dropdown-menu";
import { forwardRef, memo, useEffect, useState } from "react";

const PayButton = memo(function PayButton() {
  return <button style={{ margin: 60, padding: 20, border: 0, background: "rgb(200, 0, 0)" }}>Pay</button>;
});

const Choice = forwardRef(function Choice(props, ref) {
  return <Menu.Item ref={ref} {...props} />;
});

function Card({ children }) {
  return <section>{children}</section>;
}

function Delivery() {
  return (
    <Menu.Root open modal={false}>
      <Menu.Trigger asChild>
        <button>Delivery</button>
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content side="right">
          <Choice>By post</Choice>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function Total() {
  const [known, setKnown] = useState(false);
  useEffect(() => setKnown(true), []);
  if (!known) return <p>Adding up</p>;
  return <p>All paid</p>;
}

export default function Checkout() {
  return (
    <Card>
      <h1>Your order</h1>
      <PayButton />
      <Total />
      <Delivery />
    </Card>
  );
}
