// The host's own pages: the menu, the frame's address, and noticing a sign-in or a sign-out.

import "./backlot.js";

const UNAUTHORIZED = 401;
const SIGN_IN_LOOK = 1000;
const SECOND_CLICK = 3000;
const frame = document.querySelector("iframe");

/** Marks the menu's link that the address falls under most closely. */
function markMenu() {
  const links = /** @type {HTMLAnchorElement[]} */ ([...document.querySelectorAll("#menu a")]);
  const above = links.filter((link) => `${location.pathname}/`.startsWith(link.pathname.replace(/\/?$/, "/")));
  const [current] = above.sort((a, b) => b.pathname.length - a.pathname.length);
  for (const link of links) link.ariaCurrent = link === current ? "page" : null;
}

// A plugin's page says where it is. It is believed only about its own part of the dashboard.
addEventListener("message", ({ source, data }) => {
  const { base, home } = frame?.dataset ?? {};
  if (source !== frame?.contentWindow || typeof data?.path !== "string" || !data.path.startsWith(`${base}/`)) return;
  const address = new URL(home + data.path.slice(base?.length), location.href);
  if (!address.pathname.startsWith(`${home}/`)) return;
  history.replaceState(null, "", address);
  document.title = `${String(data.title).slice(0, 100)} · Backlot`;
  markMenu();
});

document.addEventListener("live", (event) => {
  const { status } = /** @type {CustomEvent} */ (event).detail;
  document.documentElement.toggleAttribute("data-offline", !status);
  if (status === UNAUTHORIZED) location.reload();
  markMenu();
});

// A second click would cut the first one's answer short. A page that is come back to has its forms again.
const sent = new Set();
addEventListener("pageshow", () => sent.clear());
document.addEventListener("submit", (event) => {
  if (sent.has(event.target)) event.preventDefault();
  sent.add(event.target);
  setTimeout(() => sent.delete(event.target), SECOND_CLICK);
});

async function awaitSignIn() {
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (response && response.status !== UNAUTHORIZED) location.reload();
  else setTimeout(awaitSignIn, SIGN_IN_LOOK);
}

markMenu();
if ("signedOut" in document.body.dataset) awaitSignIn();
