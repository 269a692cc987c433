// Finds the web fonts that a copy uses, and embeds them.

/** @typedef {import("./files.js").Files} Files */
/** @typedef {{ rule: CSSFontFaceRule, base: string }} Face */

/** @param {string} family */
const plain = (family) => family.trim().replace(/["']/g, "").toLowerCase();

/** @param {FontFace} face */
const keyOf = ({ family, weight, style, unicodeRange }) => [plain(family), weight, style, unicodeRange].join();

/**
 * A `FontFace` spells the rule's descriptors as the document's own faces do. It loads nothing.
 * @param {CSSFontFaceRule} rule
 */
function keyOfRule({ style }) {
  const [family, weight, slant, range] = ["font-family", "font-weight", "font-style", "unicode-range"].map(
    (name) => style.getPropertyValue(name) || undefined,
  );
  return keyOf(new FontFace(plain(family ?? ""), "local(none)", { weight, style: slant, unicodeRange: range }));
}

/**
 * The font faces in a style sheet or a group of rules, and the addresses of the sheets that may not be read.
 * @param {any} group
 * @param {string} base
 * @returns {(Face | string)[]}
 */
function facesIn(group, base) {
  try {
    return [...group.cssRules].flatMap((rule) => {
      if (rule.type === CSSRule.FONT_FACE_RULE) return { rule, base };
      if (rule.styleSheet) return facesIn(rule.styleSheet, rule.styleSheet.href);
      return rule.cssRules && rule.type !== CSSRule.STYLE_RULE ? facesIn(rule, base) : [];
    });
  } catch {
    return [base];
  }
}

/**
 * A font service lets any page fetch its style sheets, though not read them in place.
 * @param {string} url
 * @param {Files} files
 */
async function fetchFaces(url, files) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync((await files.load(url, "text"))?.match(/@font-face\s*\{[^}]*\}/g)?.join("") ?? "");
  return facesIn(sheet, url);
}

/**
 * A face lists one font in several formats, and one is enough.
 * @param {Face} face
 * @param {Files} files
 */
function embedFace({ rule, base }, files) {
  const sources = rule.style.getPropertyValue("src");
  const urls = sources.match(/url\(".*?"\)( format\(.*?\))?/g) ?? [];
  const best = [/woff2/, /woff/, /"(true|open)type|\.[ot]tf/, /./].flatMap((kind) =>
    urls.filter((it) => kind.test(it)),
  );
  return files.embed(best.length ? rule.cssText.replace(sources, () => best[0]) : rule.cssText, base);
}

/**
 * @param {Document} source
 * @param {Set<string>} stacks The values of `font-family` in the copy.
 * @param {Files} files
 * @returns {Promise<string[]>} The `@font-face` rules of those that the document has loaded.
 */
export async function fontRulesOf(source, stacks, files) {
  const used = new Set([...stacks].flatMap((stack) => stack.split(",").map(plain)));
  const wanted = new Set();
  source.fonts.forEach((face) => face.status === "loaded" && used.has(plain(face.family)) && wanted.add(keyOf(face)));
  if (!wanted.size) return [];

  const wantedOf = (/** @type {(Face | string)[]} */ found) =>
    found.filter((it) => typeof it !== "string").filter(({ rule }) => wanted.has(keyOfRule(rule)));
  const sheets = [...source.styleSheets, ...source.adoptedStyleSheets];
  const found = sheets.flatMap((sheet) => facesIn(sheet, sheet.href ?? source.baseURI));
  const faces = wantedOf(found);
  if (new Set(faces.map(({ rule }) => keyOfRule(rule))).size < wanted.size) {
    const closed = found.filter((it) => typeof it === "string");
    faces.push(...wantedOf((await Promise.all(closed.map((url) => fetchFaces(url, files)))).flat()));
  }
  return Promise.all(faces.map((face) => embedFace(face, files)));
}
