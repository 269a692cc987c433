import Link from "next/link";
import Basket from "./Basket.jsx";

function Heading() {
  return <h1>Your order</h1>;
}

export default function Home() {
  return (
    <main>
      <Heading />
      <Link href="/">Start again</Link>
      <Basket />
    </main>
  );
}
