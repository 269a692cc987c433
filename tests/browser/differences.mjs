// The kinds of difference from Chrome's accessibility tree that Backlot keeps, each with its reason.
// A kind is a test of Backlot's description of an element, `ours`, and of Chrome's node for it.

const isOneOf = (word, words) => words.split(" ").includes(word);

/** Chrome's words for what ARIA spells otherwise, or has no role for. They are no differences. */
export const CHROMES_WORDS = { image: "img", Iframe: "iframe", LabelText: "generic", Legend: "generic" };

export const ROLE_KINDS = {
  // A person clicks it, and callers ask for it as a button.
  "a summary is a button": (ours, chrome) => ours.role === "button" && chrome.role === "DisclosureTriangle",

  // Any of these may be a step's target, and a playbook tells twins apart by place only while their role stays.
  "marked text and the parts of a drawing are generic": (ours, chrome) =>
    ours.role === "generic" &&
    (isOneOf(chrome.role, "strong emphasis code time") ||
      (isOneOf(ours.tag, "svg g") && isOneOf(chrome.role, "SvgRoot group"))),

  // Chrome sees its listeners, which no script can. HTML calls it generic.
  "an anchor with no address is no link": (ours, chrome) =>
    ours.tag === "a" && !("href" in ours.attributes) && ours.role === "generic" && chrome.role === "link",

  // Chrome is right, but the matcher never takes a column header for a target that was recorded as anything else.
  "a header cell beside a data cell heads its row": (ours, chrome) =>
    ours.role === "rowheader" && chrome.role === "columnheader",
};

/** A name without what a stylesheet does to it: its case, and the glyphs of icon fonts and of `::before`. */
const unstyled = (name) =>
  name
    .toLowerCase()
    .replace(/[\p{Co}\p{So}\p{Sm}]/gu, "")
    .split(/\s+/)
    .filter(Boolean);

/** Whether `words` are all among `more`, in their order. */
function isPartOf(words, more) {
  let at = 0;
  return words.every((word) => (at = more.indexOf(word, at) + 1) > 0);
}

export const NAME_KINDS = {
  // A name is to outlast a change of theme. An icon's class is in the description's `icon`.
  "a stylesheet's capitals and glyphs are left out": (ours, chrome) =>
    unstyled(ours.name).join(" ") === unstyled(chrome.name).join(" ") && !/\p{Co}/u.test(ours.name),

  // A description is stored with each step, and so is bounded.
  "a name is cut at 300 characters": (ours, chrome) => ours.name.length === 300 && chrome.name.startsWith(ours.name),

  // ARIA names a row by its content too, and Chrome does so only in a grid.
  "a row is named by its cells": (ours, chrome) => ours.role === "row" && !chrome.name,

  // A caller has to be able to name whatever a person can click.
  "what has no role is named by its text or its tooltip": (ours, chrome) => ours.role === "generic" && !chrome.name,

  // Otherwise it could be reached only by its ref.
  "a control for which Chrome has no words goes by a tooltip or its placeholder": (ours, chrome) =>
    !unstyled(chrome.name).length &&
    (ours.role === "textbox"
      ? ours.name === ours.attributes.placeholder
      : isOneOf(ours.role, "link button") && !ours.text),

  // It tells the controls in one from their twins in the next.
  "a details element is named by its summary": (ours, chrome) => ours.tag === "details" && !chrome.name,

  // Chrome's words are in the browser's language, and change with the file that is chosen.
  "a file input is not named by the browser's own button": (ours, chrome) =>
    ours.attributes.type === "file" && chrome.source === "value",

  // Chrome is right, but a playbook holds a cell's name, and more words in a name make it another target.
  "a cell's name leaves out the labels and tooltips of its controls": (ours, chrome) =>
    isOneOf(ours.role, "cell columnheader rowheader") &&
    chrome.source === "contents" &&
    isPartOf(unstyled(ours.name), unstyled(chrome.name)),
};
