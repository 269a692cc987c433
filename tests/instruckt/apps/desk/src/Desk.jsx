"use client";
import Link from "@mui/material/Link";
import Stack from "@mui/material/Stack";
import { useEffect, useState } from "react";

import Customers from "./Customers.jsx";
import "./desk.css";
import { Mail, Product } from "./Pages.jsx";

export default function Desk() {
  const [hash, setHash] = useState(null);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  if (hash === null) return null;
  const [route, id] = hash.split("?id=");
  return (
    <>
      <Stack component="nav" direction="row" spacing={3} sx={{ py: 2 }}>
        <Link href="#/">Customers</Link>
        <Link href="#/product?id=1">First product</Link>
        <Link href="#/product?id=2">Second product</Link>
        <Link href="#inbox">Inbox</Link>
        <Link href="#sent">Sent</Link>
      </Stack>
      {route === "#/product" ? <Product id={id} /> : /^#\w/.test(route) ? <Mail box={route} /> : <Customers />}
    </>
  );
}
