// A short memory of texts.

const KEPT = 10;

/**
 * The last few texts, each once, with one more at their end.
 * @param {string[]} texts
 * @param {string} text
 */
export const withLatest = (texts, text) => [...texts.filter((earlier) => earlier !== text), text].slice(-KEPT);
