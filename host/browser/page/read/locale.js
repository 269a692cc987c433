// How the language of a page writes numbers and dates.

import { attribute, closest } from "../dom.js";

/** @type {(tag: string) => Intl.Locale | undefined} */
function parsed(tag) {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag).length ? new Intl.Locale(tag) : undefined;
  } catch {
    return undefined;
  }
}

/** Where these are spoken, both orders of a date, or both signs before a fraction, are usual. */
const OPEN_ORDER = /^en$/;
const OPEN_DECIMAL = /^(es|ar)$/;

/**
 * A `Locale` of the contract.
 * @type {(element: Element, given?: string) => object}
 */
export function localeOf(element, given) {
  const tag = (given || attribute(closest(element, (outer) => outer.hasAttribute("lang")) ?? element, "lang")).replace(
    "_",
    "-",
  );
  const locale = parsed(tag);
  const day = new Date(2001, 10, 22);
  /** @type {Record<string, number>} */
  const months = {};
  for (const language of ["en", ...(locale ? [tag] : [])])
    for (const form of /** @type {const} */ ([
      { month: "long" },
      { month: "short" },
      { month: "long", day: "numeric" },
      { month: "short", day: "numeric" },
    ])) {
      const format = new Intl.DateTimeFormat(language, { ...form, calendar: "gregory" });
      for (let month = 1; month <= 12; month++) {
        const name =
          format.formatToParts(new Date(2001, month - 1, 15)).find(({ type }) => type === "month")?.value ?? "";
        if (/^\p{L}{3,}\.?$/u.test(name)) months[name.toLowerCase().replace(".", "")] = month;
      }
    }
  if (!locale) return { months };
  const units = new Intl.DateTimeFormat(tag).formatToParts(day).filter(({ type }) => /^(day|month|year)$/.test(type));
  const decimal = new Intl.NumberFormat(tag).formatToParts(1.5).find(({ type }) => type === "decimal")?.value;
  const isOpen = (/** @type {RegExp} */ languages) => !locale.region && languages.test(locale.language);
  return {
    tag,
    months,
    decimal: isOpen(OPEN_DECIMAL) ? undefined : decimal,
    order: isOpen(OPEN_ORDER) ? undefined : units.map(({ type }) => type[0]).join(""),
  };
}
