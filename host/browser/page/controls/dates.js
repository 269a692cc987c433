// Days and times as pages write them, in any language that the browser knows.

const LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs sk hu ro ru uk el tr id".split(" ");

/** @typedef {{number: number, digits: number}} Part A number, or with no digits the name of a month. */

/** @type {Map<string, number>} */
const monthsByName = new Map();

function learnMonths() {
  const own = [document.documentElement.lang, navigator.language].filter((tag) => /^[a-z]{2,3}(-\w{2,4})?$/i.test(tag));
  /** @type {Intl.DateTimeFormatOptions[]} */
  const forms = [{ month: "long" }, { month: "short" }, { month: "long", day: "numeric" }];
  for (const language of [...own, ...LANGUAGES].map((tag) => tag.replace("_", "-")))
    for (const format of forms.map((form) => new Intl.DateTimeFormat(language, { ...form, calendar: "gregory" })))
      for (let month = 1; month <= 12; month++) {
        const part = format.formatToParts(new Date(2001, month - 1, 15)).find(({ type }) => type === "month");
        const name = part?.value.toLowerCase().replace(/\.$/, "") ?? "";
        for (const known of [name, name.slice(0, 3)])
          if (/^\p{L}{3,}$/u.test(known) && !monthsByName.has(known) && (known === name || language === "en"))
            monthsByName.set(known, month);
      }
}

/** @type {(text: string) => Part[]} */
function partsOf(text) {
  if (!monthsByName.size) learnMonths();
  return (text.toLowerCase().match(/\p{L}+|\d+/gu) ?? []).flatMap((word) => {
    if (/\d/.test(word)) return { number: Number(word), digits: word.length };
    const number = monthsByName.get(word);
    return number ? { number, digits: 0 } : [];
  });
}

/** @type {(number: number, digits?: number) => string} */
export const padded = (number, digits = 2) => String(number).padStart(digits, "0");

/**
 * Months are counted from the January of year 0.
 * @type {(year: number, month: number) => number}
 */
const monthNumber = (year, month) => year * 12 + month - 1;

/** @type {(month: number, day: number) => string} */
export const dayIn = (month, day) => `${padded(Math.floor(month / 12), 4)}-${padded((month % 12) + 1)}-${padded(day)}`;

/** @type {(day: string) => number} */
export const monthOf = (day) => monthNumber(Number(day.slice(0, 4)), Number(day.slice(5, 7)));

/**
 * Whether a text is a day that exists, as in `2031-01-31`.
 * @type {(text: string) => boolean}
 */
export const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;

/**
 * The months that a calendar's headings name, in their order.
 * @type {(text: string) => number[]}
 */
export function monthsNamed(text) {
  const parts = partsOf(text);
  return parts.flatMap((year, index) => {
    if (year.digits !== 4) return [];
    const beside = [parts[index - 1], parts[index + 1]].filter((part) => part?.digits <= 2 && part.number <= 12);
    // A number before the year may be the month of the heading before.
    const month = beside.find(({ digits }) => !digits) ?? beside.at(-1);
    return month?.number ? monthNumber(year.number, month.number) : [];
  });
}

/**
 * The month of a day that an attribute spells out or counts in milliseconds. The day must be above 12, so that it
 * cannot be taken for the month.
 * @type {(text: string, day: number) => number | undefined}
 */
export function monthOfDay(text, day) {
  if (/^-?\d{11,13}$/.test(text)) {
    const date = new Date(Number(text));
    return Math.abs(date.getDate() - day) <= 1 ? monthNumber(date.getFullYear(), date.getMonth() + 1) : undefined;
  }
  const parts = partsOf(text.replace(/[T ]\d\d?:\d\d.*/, "")).slice(-3);
  const year = parts.find(({ digits }) => digits === 4);
  const month = parts.find(({ number, digits }) => digits <= 2 && number >= 1 && number <= 12);
  return year && month && parts.some(({ number }) => number === day)
    ? monthNumber(year.number, month.number)
    : undefined;
}

/**
 * Whether a text gives a day, in whatever order, and with its year or none.
 * @type {(text: string, day: string) => boolean}
 */
export function mentionsDay(text, day) {
  const [year, month, date] = day.split("-").map(Number);
  const parts = partsOf(text);
  const years = parts.filter(({ digits }) => digits === 4);
  const isPair = (/** @type {Part} */ one, /** @type {Part | undefined} */ other) =>
    one.number === month && other?.number === date && other.digits > 0;
  return (
    (!years.length || years.some(({ number }) => number === year)) &&
    parts.some((part, index) => isPair(part, parts[index + 1]) || isPair(part, parts[index - 1]))
  );
}

/**
 * A time on the clock of 24 hours, as in `14:30`, if that is all that a text says.
 * @type {(text: string) => string | undefined}
 */
export function timeOf(text) {
  const [, hours, minutes, seconds, half] =
    /^(\d\d?):([0-5]\d)(:[0-5]\d)?\s*(?:([ap])\.?m\.?)?$/i.exec(text.trim()) ?? [];
  if (!hours || Number(hours) > (half ? 12 : 23)) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return `${padded(hour)}:${minutes}${seconds === ":00" ? "" : (seconds ?? "")}`;
}

/**
 * A placeholder such as `MM/DD/YYYY` or `TT.MM.JJJJ` as a pattern of `y`, `m` and `d` and the signs between them.
 * @type {(placeholder: string) => string | undefined}
 */
export function dayPatternOf(placeholder) {
  const units = placeholder
    .replace(/\p{Cf}/gu, "")
    .toLowerCase()
    .replace(/(\p{L})\1+/gu, (run) => (run.length === 4 ? "y" : run === "mm" ? "m" : run.length === 2 ? "d" : "?"));
  const isWhole = /^[ymd][./-][ymd][./-][ymd]$/.test(units) && new Set(units.match(/\w/g)).size === 3;
  return isWhole ? units : undefined;
}

/** @type {(text: string, pattern: string) => string | undefined} */
export function dayByPattern(text, pattern) {
  const [numbers, units] = [text.match(/\d+/g) ?? [], pattern.replace(/\W/g, "")];
  const day = [..."ymd"].map((unit) => numbers[units.indexOf(unit)]).join("-");
  return numbers.length === 3 && isDay(day) ? day : undefined;
}
