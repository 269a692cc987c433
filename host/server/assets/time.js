// `<backlot-time datetime="…">` shows how long ago a moment was. It takes ISO 8601, or milliseconds since 1970.

const MINUTE = 60_000;
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["year", 525_600],
  ["month", 43_800],
  ["day", 1440],
  ["hour", 60],
  ["minute", 1],
];
const wording = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

class Time extends HTMLElement {
  static observedAttributes = ["datetime"];
  shown = this.attachShadow({ mode: "open" }).appendChild(document.createElement("time"));

  attributeChangedCallback() {
    const given = this.getAttribute("datetime") ?? "";
    const moment = new Date(Number(given) || given);
    const minutes = (moment.getTime() - Date.now()) / MINUTE;
    const unit = UNITS.find(([, length]) => Math.abs(minutes) >= length);
    this.shown.textContent = unit ? wording.format(Math.round(minutes / unit[1]), unit[0]) : "just now";
    this.shown.title = moment.toLocaleString();
  }
}

customElements.define("backlot-time", Time);
setInterval(() => {
  for (const time of document.querySelectorAll("backlot-time")) /** @type {Time} */ (time).attributeChangedCallback();
}, MINUTE / 4);
