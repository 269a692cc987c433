// Compares marks: the texts, addresses and names by which an element is told from others.

/** @param {string} mark */
const wordsOf = (mark) => mark.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];

/**
 * Whether two words are within a slip of the hand: they differ in one stretch of up to two letters.
 * @param {string} one
 * @param {string} other
 */
function isSlip(one, other) {
  const longest = Math.max(one.length, other.length);
  if (longest < 5 || /\d/.test(one + other)) return false;
  let [start, end] = [0, 0];
  while (start < longest && one[start] === other[start]) start++;
  while (start + end < longest && one.at(-1 - end) === other.at(-1 - end)) end++;
  return start + end >= longest - 2;
}

/**
 * Whether one mark may be the other reworded: in another case, with words added or dropped, or with a slip mended.
 * @param {string} one
 * @param {string} other
 */
export function isRewording(one, other) {
  const [shorter, longer] = [one, other].map(wordsOf).sort((first, second) => first.length - second.length);
  const isKept = (/** @type {string} */ word) => longer.some((it) => it === word || isSlip(it, word));
  return one === other || (shorter.length > 0 && shorter.every(isKept));
}

/**
 * Whether some marks hold one, as it is or reworded.
 * @param {string[]} marks
 * @param {string} mark
 */
export const echoes = (marks, mark) => marks.some((other) => isRewording(other, mark));

/**
 * Whether a mark is a code that two records hardly share: a mail address, a link, `INV-12` or a long number.
 * @param {string} mark
 */
export const isCode = (mark) => /^#?\d{4,}$/.test(mark) || (/^\S*[\d@/]\S*$/.test(mark) && /\p{L}/u.test(mark));

/**
 * The mark that names a row: the first with a letter in it, since a number before that is mostly its rank.
 * @param {string[]} telling
 * @returns {string | undefined}
 */
export const leadOf = (telling) => telling.find((mark) => /\p{L}/u.test(mark)) ?? telling[0];

/** @type {(one: unknown[], other: unknown[]) => boolean} */
export const areEqual = (one, other) => one.length === other.length && one.every((it, index) => it === other[index]);
