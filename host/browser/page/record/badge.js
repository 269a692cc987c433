// The sign that a page is being recorded. It takes no input, and is in no description.

import { unnoticed } from "../changes.js";

const BADGE_STYLE = `all: initial; position: fixed; inset: auto auto 12px 50%; translate: -50%; padding: 6px 14px;
  border-radius: 99px; background: #b3261e; color: #fff; font: 600 13px/1.3 system-ui, sans-serif;
  box-shadow: 0 2px 8px #0005; pointer-events: none; z-index: 2147483647`;

/** @type {HTMLElement | undefined} */
let badge;

/** Shows it, or shows it again if the page has removed it. */
export function showBadge() {
  if (window !== top || badge?.isConnected || !document.body) return;
  const shown = document.createElement("backlot-badge");
  shown.style.cssText = BADGE_STYLE;
  shown.ariaHidden = "true";
  shown.attachShadow({ mode: "closed" }).textContent = "● Backlot is recording";
  unnoticed(() => document.documentElement.append(shown));
  badge = shown;
}

export const removeBadge = () => unnoticed(() => badge?.remove());
