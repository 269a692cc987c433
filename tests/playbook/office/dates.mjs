// Dates near today, where calendars open. Each is text such as "2031-02-15".

/** A day of the month that is so many months from this one. */
export function day(months, date) {
  const today = new Date();
  return new Date(Date.UTC(today.getFullYear(), today.getMonth() + months, date)).toISOString().slice(0, 10);
}

/** The first day from `date` on that is this day of the week, where Sunday is 0. */
const next = (weekday) => (months, date) =>
  day(months, date + ((weekday - new Date(day(months, date)).getUTCDay() + 7) % 7));

export const [sunday, tuesday, thursday] = [next(0), next(2), next(4)];

export const NO_SUCH_DAY = `${day(12, 1).slice(0, 4)}-02-30`;

export const dayOfMonth = (date) => String(Number(date.slice(8)));

/** As in "15/02/2031". */
export const dayFirst = (date) => date.split("-").reverse().join("/");

/** The digits in the order of an American field: month, day and year. */
export const americanDigits = (date) => date.slice(5, 7) + date.slice(8) + date.slice(0, 4);

/** As in "February 15, 2031". */
export const inWords = (date) => new Date(date).toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" });
