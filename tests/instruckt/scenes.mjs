// Small pages that are hard to redraw. Each shows its scene in `#scene`, and may run `prepare` to get into its state.

import { readFileSync, readdirSync } from "node:fs";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("");
const outlined = (name) =>
  `<div class="field"><label>${name}</label><fieldset><legend>${name}</legend></fieldset></div>`;
const WORDS = "The quick brown fox jumps over the lazy dog. ";

export const SCENES = {
  "icons by <use>, from the page, a file and a shadow root": {
    html: `<style>.icon { width: 64px; height: 64px } .dot { fill: teal }</style>
      <svg style="display: none">
        <symbol id="box" viewBox="0 0 8 8"><path d="M0 0h8v8H0z"/><circle class="dot" cx="4" cy="4" r="3"/></symbol>
        <symbol id="pair" viewBox="0 0 8 8"><use href="#box" width="4"/><use href="#box" x="4" width="4"/></symbol>
      </svg>
      <svg width="0" height="0"><linearGradient id="fade"><stop stop-color="red"/><stop offset="1"/></linearGradient>
        <clipPath id="round"><circle cx="32" cy="32" r="30"/></clipPath></svg>
      <svg class="icon" fill="crimson"><use href="#box"/></svg>
      <svg class="icon" fill="navy"><use xlink:href="#pair"/></svg>
      <svg class="icon" style="color: green; --eye: gold"><use href="/sprite.svg#face"/></svg>
      <svg class="icon"><g transform="translate(8 8)"><rect width="50" height="50" fill="url(#fade)"/></g></svg>
      <div class="icon" style="background: purple; clip-path: url(#round)"></div>
      <div><template shadowrootmode="open"><svg width="64" height="64">
        <defs><path id="box" d="M0 0h64L0 64z" fill="orange"/></defs><use href="#box"/></svg></template></div>`,
  },
  "scrolled text areas, code, fields and lists": {
    html: `<style>
        #scene > :not(style) { display: inline-block; width: 190px; height: 90px; margin: 4px; overflow: auto }
      </style>
      <textarea>${lines(40, (n) => `${"#".repeat(n % 17)} line ${n}\n`)}</textarea>
      <pre>${lines(400, (n) => `${n}\t${"=".repeat(n % 13)} <b>and</b> ${WORDS}\n`)}</pre>
      <select multiple>${lines(30, (n) => `<option ${n === 9 ? "selected" : ""}>No. ${n * 37}`)}</select>
      <div><h4 style="position: sticky; top: 0; margin: 0; background: gold">Stuck</h4>${WORDS.repeat(20)}</div>
      <input value="${WORDS.repeat(3)}" style="height: 24px">`,
    prepare: () => document.querySelectorAll("#scene > *").forEach((it) => it.scrollTo(60, 130)),
  },
  "a menu that :hover opens, out of a clipped bar and over what follows": {
    html: `<style>
        nav { position: relative } nav > div { overflow: hidden } li { list-style: none }
        #opener { width: 120px } #opener:hover ul { display: block }
        ul { display: none; position: absolute; z-index: 2; margin: 0; padding: 30px; color: #fff; background: navy }
      </style>
      <nav><div><div id="opener">Products<ul><li>Kettles<li>Toasters</ul></div></div></nav>
      <p style="position: relative; z-index: 1; height: 140px; background: pink">${WORDS.repeat(4)}</p>`,
    hover: "#opener",
    target: "#opener ul",
  },
  "labels that are scaled into the notch of an outline, and other transforms": {
    html: `<style>
        .field { position: relative; height: 56px; margin: 12px }
        label { position: absolute; transform: translate(14px, -9px) scale(0.75); transform-origin: 0 0;
          overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
        fieldset { position: absolute; inset: -5px 0 0; margin: 0; padding: 0 8px; border: 3px solid navy }
        legend { height: 11px; font-size: 12px; visibility: hidden }
      </style>
      ${["Subject", "Assignee", "Tags"].map(outlined).join("")}
      <div style="display: flex; gap: 30px"><b style="rotate: 20deg; background: gold">Turned <i>round</i></b>
        <b style="zoom: 1.5; background: pink">Zoomed</b><b style="writing-mode: vertical-rl">Up</b></div>`,
  },
  "text that wraps, floats, is cut short or runs from the right": {
    html: `<div style="float: left; width: 50px; height: 50px; background: teal"></div>
      <p style="background: #eee">${WORDS}<a href="#" style="background: gold; padding: 0 4px">${WORDS}</a> 👍 Done</p>
      <p style="text-align: justify">${WORDS.repeat(2)}</p>
      <p style="overflow: hidden; white-space: nowrap; text-overflow: ellipsis">${WORDS.repeat(3)}</p>
      <p style="display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden">
        ${WORDS.repeat(6)}</p>
      <p dir="rtl">שלום עולם <b>42</b> hello <span style="position: absolute; left: 80px">&lt;&amp;&gt;</span></p>`,
  },
  "markers, counters, generated content and collapsed borders": {
    html: `<style>
        .code { counter-reset: line; height: 60px; overflow: hidden }
        .code div::before { counter-increment: line; content: counter(line); margin-right: 9px; color: red }
        .more::after { content: " →" } .tag::before { content: ""; width: 20px; background: teal }
        td { border: 1px solid; padding: 4px 12px } tr:nth-child(2) { background: pink }
      </style>
      <ol start="98"><li>Dig<li value="7">Sow<ul><li>Beans</ul><li><a class="more">Water</a></ol>
      <div class="code">${lines(60, (n) => `<div>step(${n})</div>`)}</div>
      <div class="tag" style="display: flex; gap: 8px">Urgent <b>now</b></div>
      <details><summary>Closed</summary>Unseen</details>
      <table style="border-collapse: collapse">${lines(3, (n) => `<tr><td>Row ${n}<td>${n * 11}`)}</table>`,
    prepare: () => document.querySelector(".code").scrollTo(0, 700),
  },
  "the browser's own controls": {
    html: `<p><button>Plain</button> <button disabled>Off</button> <button style="background: gold">Gold</button>
      <input type="submit"> <select><option>One<option>Two</select>
      <p><input placeholder="Name"> <input type="checkbox"> <input type="radio" checked>
      <p><input type="range" value="20"> <progress value="0.7"></progress> <input type="date" value="2026-03-01">`,
    prepare: () => {
      document.querySelector("select").selectedIndex = 1;
      document.querySelector("[type=checkbox]").checked = true;
    },
  },
  "images, a canvas, a web font and a frame, on a scrolled page": {
    html: `<style>
        @font-face { font-family: icons; src: url(/missing.eot) format("embedded-opentype"), url(/icons.ttf) }
        body { padding: 900px 0; background: linear-gradient(white, skyblue, white) }
        i::before { content: "\\ea60\\ea61\\ea62"; font: 40px icons }
        b::before { content: ""; display: inline-block; width: 40px; height: 40px; background: url(/tile.svg) }
      </style>
      <img src="/tile.svg" width="60"> <canvas width="60" height="60"></canvas> <i></i> <b></b>
      <iframe srcdoc="<body bgcolor=gold><h2>Framed</h2><p style='position: fixed; bottom: 0'>Fixed"></iframe>
      <div style="position: fixed; top: 150px; left: 380px; padding: 20px; background: crimson">Fixed</div>`,
    prepare: () => {
      document.querySelector("canvas").getContext("2d").fillRect(10, 10, 40, 40);
      scrollTo(0, 900);
    },
  },
  "a popover over a modal dialog and its backdrop": {
    html: `<style>::backdrop { background: #00808080 } [popover]::backdrop { background: none }</style>
      <div style="position: fixed; inset: 0 0 50%; z-index: 2147483647; background: gold"></div>
      <div style="transform: scale(0.5); overflow: hidden"><dialog style="width: 240px; padding: 40px; outline: none">
        ${WORDS.repeat(2)}<div popover="manual" style="padding: 12px; background: pink">On top</div></dialog></div>`,
    prepare: () => {
      document.querySelector("dialog").showModal();
      document.querySelector("[popover]").showPopover();
    },
    target: "dialog",
  },
};

/** The page of a scene. `end` is markup for the end of its body. */
export const pageOf = ({ html }, end = "") => `<!doctype html><meta charset="utf-8">
  <link rel="stylesheet" href="/scene.css">
  <div id="scene">${html}</div>${end}`;

// Any font will do that no system has. Playwright brings one of icons.
const viewer = new URL("../node_modules/playwright-core/lib/vite/traceViewer/", import.meta.url);
const font = readdirSync(viewer, { recursive: true }).find((name) => name.endsWith(".ttf"));

const file = (type, body) => (request, response) => response.setHeader("content-type", type).end(body);
const svg = (content) =>
  file("image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">${content}</svg>`);

/** What the scenes load, by path. */
export const FILES = {
  "/scene.css": file(
    "text/css",
    "body { margin: 50px; font: 16px/20px sans-serif } #scene { width: 440px; padding: 10px }",
  ),
  "/icons.ttf": file("font/ttf", readFileSync(new URL(font, viewer))),
  "/tile.svg": svg(`<circle cx="4" cy="4" r="4" fill="purple"/>`),
  "/sprite.svg": svg(`<clipPath id="top"><path d="M0 0h8v6H0z"/></clipPath>
    <symbol id="face" viewBox="0 0 8 8">
    <circle cx="4" cy="4" r="4" fill="currentColor" clip-path="url(#top)"/>
    <circle cx="4" cy="3" r="2" fill="var(--eye)"/></symbol>`),
};
