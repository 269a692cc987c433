// The pages that every contender works on.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";

import { serve } from "../../support/backlot.mjs";

const HEAD = `<!doctype html><link rel="icon" href="data:,"><title>Shop</title>`;

export function tablePage(count) {
  const row = (_, index) => `<tr><td>Customer ${index + 1}<td>$${(index * 37) % 500}<td><button>Edit</button>`;
  return `${HEAD}<h1>Customers</h1><label>Search <input type="search"></label><button>Find</button>
    <table><tr><th>Name<th>Owed<th></tr>${Array.from({ length: count }, row).join("")}</table>`;
}

const FORM = `${HEAD}<h1>New order</h1><form action="/items">
  <p><label>Company <input id="company" name="company"></label>
  <p><label>Email <input id="email" name="email" type="email"></label>
  <p><label>Plan <select id="plan" name="plan"><option>Basic<option>Team</select></label>
  <p><label><input id="terms" name="terms" type="checkbox"> Accept the terms</label>
  <p><button id="next">Continue</button></form>`;

const ITEMS = `${HEAD}<h1>Items</h1><label>Item <input id="item"></label> <button id="find">Find</button>
  <p id="found"></p><button id="save">Save</button><p id="said" role="status"></p><script>
  const $ = (id) => document.getElementById(id);
  let added = "";
  $("find").onclick = async () => {
    const name = await (await fetch("/find", { method: "POST", body: $("item").value })).text();
    $("found").innerHTML = '<span></span> <button id="add">Add</button>';
    $("found").firstChild.textContent = name;
    $("add").onclick = () => { added = name; $("add").textContent = "Added" };
  };
  $("save").onclick = async () => {
    await fetch("/save", { method: "POST", body: location.search + "&item=" + added });
    $("said").textContent = "The order was saved.";
  };</script>`;

/** After opening the site, nine more steps: what to do, the target's id, role and name, and the value. */
export const STEPS = [
  ["type", "company", "textbox", "Company", "Birch Works"],
  ["type", "email", "textbox", "Email", "post@birch.example"],
  ["choose", "plan", "combobox", "Plan", "Team"],
  ["check", "terms", "checkbox", "Accept the terms"],
  ["click", "next", "button", "Continue"],
  ["type", "item", "textbox", "Item", "Lantern"],
  ["click", "find", "button", "Find"],
  ["click", "add", "button", "Add"],
  ["click", "save", "button", "Save"],
].map(([verb, id, role, name, value]) => ({ verb, id, role, name, value }));

/** A form, and a page whose search takes 300 ms. `checkOrder` fails unless exactly the right order was saved since. */
export async function serveShop(t) {
  const orders = [];
  const { url } = await serve(t, {
    "/": FORM,
    "/items": ITEMS,
    "/find": (request, response) => text(request).then((name) => setTimeout(() => response.end(name), 300)),
    "/save": (request, response) => text(request).then((order) => (orders.push(order), response.end())),
  });
  const expected = "?company=Birch+Works&email=post%40birch.example&plan=Team&terms=on&item=Lantern";
  return { url, checkOrder: () => assert.deepEqual(orders.splice(0), [expected]) };
}
