"use client";
import Link from "next/link";
import { useEffect, useState } from "react";

export default function Basket() {
  const [ready, setReady] = useState(false);
  useEffect(() => setReady(true), []);
  return <p>{ready && <Link href="/">Pay</Link>}</p>;
}
