export function PayButton() {
  return <button style={{ margin: 60, padding: 20, border: 0, background: "rgb(200, 0, 0)" }}>Pay</button>;
}

export default function Checkout() {
  return <PayButton />;
}
