// Refs, and the description of an element that actions, queries and the recorder share.

import { awaitsCaptcha } from "./captcha.js";
import { containersOf, headingsOf, labelInPlace, recordKey } from "./containers.js";
import { isCalendar } from "./controls/calendars.js";
import {
  anyOf,
  attribute,
  boxOf,
  descendants,
  focusedElement,
  piecesOf,
  positionOf,
  remembered,
  scopeOf,
  styleOf,
  TEXT_LIMIT,
  textBeside,
  textOf,
  tidy,
} from "./dom.js";
import { labelOf, nativeFieldOf, showsValue } from "./labels.js";
import { pathOf, shownAt, standsApart } from "./peers.js";
import {
  basicRoleOf,
  checkedOf,
  flag,
  inputType,
  isDisabled,
  isInert,
  nameOf,
  roleOf,
  submits,
  surfaceOf,
  takesText,
  takesValue,
} from "./roles.js";
import { maskedValue, secretKind } from "./secrets.js";

const IDENTIFYING = anyOf(
  /^(id|name|type|class|href|src|placeholder|title|alt|autocomplete|for|target|download)$/,
  /^(min|max|step|multiple|accept|draggable|formaction)$/,
  /^(aria-(label|haspopup|controls|autocomplete)|data-.*)$/,
);
const ICONS = "img, svg, i, [class*=icon i]";
const MOST_OPTIONS = 300;

/** Tells this document from every other. */
export const documentToken = Math.random().toString(36).slice(2, 8);

/**
 * How the next ref is spelled. The host sets it for each call, so that a frame never gives a number twice,
 * even in another document. While it `keepsRefs`, no ref comes to mean what its element has become.
 */
export const numbering = { prefix: `r${documentToken}-`, next: 1, keepsRefs: false };

/** @type {WeakMap<Element, string>} */
const refs = new WeakMap();
/** @type {Map<string, {element: WeakRef<Element>, identity: string}>} */
const referents = new Map();
const collected = new FinalizationRegistry((/** @type {string} */ ref) => referents.delete(ref));

/**
 * What must stay the same for an element to still be the one that was described.
 * @type {(element: Element) => string}
 */
export const identityOf = (element) => `${roleOf(element)}\n${nameOf(element)}\n${recordKey(element)}`;

/** @type {(element: Element) => string} */
export function refOf(element) {
  let ref = refs.get(element);
  if (!ref || (numbering.keepsRefs && referents.get(ref)?.identity !== identityOf(element))) {
    ref = numbering.prefix + numbering.next++;
    refs.set(element, ref);
    collected.register(element, ref);
  }
  referents.set(ref, { element: new WeakRef(element), identity: identityOf(element) });
  return ref;
}

/**
 * The element of a ref, unless it is gone or has become something else.
 * @type {(ref: string) => Element | undefined}
 */
export function elementOf(ref) {
  const referent = referents.get(ref);
  const element = referent?.element.deref();
  return element?.isConnected && identityOf(element) === referent?.identity ? element : undefined;
}

/**
 * A small element with nothing in it is drawn by its classes.
 * @type {(element: Element) => boolean}
 */
function isPicture(element) {
  if (textOf(element) || takesText(element)) return false;
  const { width, height } = boxOf(element);
  const isEmpty = roleOf(element) === "generic" && !element.firstElementChild && Math.max(width, height) <= 64;
  return isEmpty || element.matches(ICONS);
}

/** @type {(element: Element) => string} */
export function iconOf(element) {
  const icon = element.querySelector(ICONS) ?? (isPicture(element) ? element : null);
  if (!icon) return "";
  const file = attribute(icon, "src") || icon.querySelector("use")?.getAttribute("href") || "";
  const fileName = file.startsWith("data:") ? "" : file.split("?")[0].split(/[/#]/).at(-1);
  return tidy(
    `${attribute(icon, "class")} ${attribute(icon, "data-icon") || attribute(icon, "data-testid")} ${fileName}`,
    100,
  );
}

/**
 * A surface to draw on stays the same one whatever is drawn on it.
 * @type {(element: Element) => boolean}
 */
const isDrawing = (element) => element.localName === "svg" && boxOf(element).width > 200;

/**
 * A count in a control's name that the page sets off from the words, as in a pill.
 * @type {(element: Element) => string | undefined}
 */
function badgeOf(element) {
  const text = textOf(element);
  if (text.length > 60 || !/\d/.test(text) || !/\p{L}{2}/u.test(text)) return undefined;
  const isSetOff = (/** @type {Element} */ inner) =>
    inner.localName === "sup" ||
    /badge|count(?!ry)|pill/i.test(attribute(inner, "class")) ||
    styleOf(inner).backgroundColor !== "rgba(0, 0, 0, 0)";
  const badge = descendants(element).find((inner) => /^\d[\d.,]*[k+]?$/i.test(textOf(inner)) && isSetOff(inner));
  return badge && textOf(badge);
}

/**
 * Where a link leads from its site's root, if its `href` puts that another way.
 * @type {(element: Element) => string | undefined}
 */
function addressOf(element) {
  const href = attribute(element, "href");
  if (!(element instanceof HTMLAnchorElement) || /^(#|$)/.test(href) || element.origin !== location.origin)
    return undefined;
  const address = element.pathname + element.search + element.hash;
  return address === href ? undefined : address.slice(0, TEXT_LIMIT);
}

/**
 * The blocks of text that an element's name is made of, if there are several, as in a link around a whole card.
 * @type {(element: Element) => string | undefined}
 */
function blocksOf(element) {
  if (isDrawing(element) || !element.firstElementChild || element.hasAttribute("aria-label")) return undefined;
  const blocks = piecesOf(element, { skip: (inner) => /^(group|menu)$/.test(basicRoleOf(inner)), splits: standsApart });
  return blocks.length > 1 ? blocks.join(" · ").slice(0, TEXT_LIMIT) : undefined;
}

/** @type {(element: Element) => object} */
function attributesOf(element) {
  // A page may copy what a secret field holds into its data attributes.
  const wanted = (/** @type {string} */ name) =>
    name === "value"
      ? !takesText(element)
      : IDENTIFYING.test(name) && !(secretKind(element) && /^data-(?!test|qa|cy)/.test(name));
  const names = element.getAttributeNames().filter(wanted).slice(0, 24);
  const attributes = Object.fromEntries(names.map((name) => [name, attribute(element, name).slice(0, TEXT_LIMIT)]));
  const icon = !isDrawing(element) && textOf(element).length < 40 && iconOf(element);
  const name = showsValue(element) && !attributes.name && nativeFieldOf(element)?.getAttribute("name");
  const derived = Object.entries({
    icon,
    name,
    badge: badgeOf(element),
    address: addressOf(element),
    blocks: blocksOf(element),
  });
  return { ...attributes, ...Object.fromEntries(derived.filter(([, value]) => value)) };
}

/** @type {(parent: ParentNode) => Map<Element, string>} */
const stepsUnder = remembered((parent) => {
  const steps = new Map();
  for (const [tag, alike] of Map.groupBy(
    parent.querySelectorAll(":scope > *, :host > *"),
    (child) => child.localName,
  )) {
    alike.forEach((child, index) =>
      steps.set(child, CSS.escape(tag) + (alike.length > 1 ? `:nth-of-type(${index + 1})` : "")),
    );
  }
  return steps;
});

/** @type {(element: Element) => string} */
const selectorInScope = remembered((element) => {
  const id = attribute(element, "id") && `#${CSS.escape(attribute(element, "id"))}`;
  if (id && scopeOf(element).querySelectorAll(id).length === 1) return id;
  if (element === document.body || !element.parentNode) return element.localName;
  const step = stepsUnder(element.parentNode).get(element) ?? element.localName;
  return element.parentElement ? `${selectorInScope(element.parentElement)} > ${step}` : step;
});

/** @type {(element: Element) => string[]} */
function selectorsOf(element) {
  const scope = scopeOf(element);
  return [...(scope instanceof ShadowRoot ? selectorsOf(scope.host) : []), selectorInScope(element)];
}

/**
 * The buttons of a radio button's group.
 * @type {(element: Element) => Element[]}
 */
export function radioGroupOf(element) {
  if (element instanceof HTMLInputElement && element.name) {
    const named = [...scopeOf(element).querySelectorAll(`input[type=radio][name="${CSS.escape(element.name)}"]`)];
    return named.filter((radio) => /** @type {HTMLInputElement} */ (radio).form === element.form);
  }
  const group = element.closest("[role=radiogroup], fieldset") ?? element;
  const radios = descendants(group).filter((inner) => roleOf(inner) === "radio");
  return radios.length || roleOf(element) !== "radio" ? radios : [element];
}

/** @typedef {{element: Element, label: string, value: string, selected: boolean, disabled: boolean}} Choice */

/** @type {(element: Element) => Choice[]} */
export function choicesOf(element) {
  if (element instanceof HTMLSelectElement) {
    return [...element.options].map((option) => ({
      element: option,
      label: tidy(option.label),
      value: option.value,
      selected: option.selected,
      disabled: option.matches(":disabled"),
    }));
  }
  return radioGroupOf(element).map((radio) => ({
    element: radio,
    label: nameOf(radio) || labelOf(radio),
    value: attribute(radio, "value"),
    selected: checkedOf(radio) === true,
    disabled: isDisabled(radio),
  }));
}

/** @type {(element: Element) => boolean} */
export const hasValue = (element) =>
  takesValue(element) ||
  element.localName === "select" ||
  inputType(element) === "file" ||
  element.hasAttribute("aria-valuenow");

/** @type {(element: Element) => boolean | undefined} */
export function expandedOf(element) {
  return element.localName === "summary" ? element.parentElement?.hasAttribute("open") : flag(element, "aria-expanded");
}

/** @type {(element: Element) => object} */
function stateOf(element) {
  const offersChoices = element.localName === "select" || roleOf(element) === "radio";
  return {
    hidden: !surfaceOf(element) || undefined,
    disabled: isDisabled(element) || undefined,
    inert: isInert(element) || undefined,
    editable: takesValue(element) || undefined,
    focused: element === focusedElement() || undefined,
    required: element.matches(":required, [aria-required=true]") || undefined,
    checked: checkedOf(element),
    selected: flag(element, "aria-selected"),
    expanded: expandedOf(element),
    value: hasValue(element) ? maskedValue(element).slice(0, 2000) : undefined,
    secret: secretKind(element),
    awaits_captcha: awaitsCaptcha(element) || undefined,
    options: offersChoices
      ? choicesOf(element)
          .slice(0, MOST_OPTIONS)
          .map((choice) => ({ ...choice, element: undefined }))
      : undefined,
  };
}

/**
 * What a person tells an element from others of its role by, whatever value it or its field shows.
 * @type {(element: Element) => string}
 */
function signOf(element) {
  const label = labelInPlace(element).text;
  if (showsValue(element)) return label;
  const name = label && roleOf(element) === "button" ? nameOf(element).replace(/[,:].*\d{4}.*/, "") : nameOf(element);
  return name || label || iconOf(element);
}

/** @type {(element: Element) => string} */
const plainSignOf = (element) => textOf(element) || iconOf(element);

/** @type {(path: string) => Map<string, Element[]>} */
const plainNamesakes = remembered((path) => Map.groupBy(shownAt(path), plainSignOf));

/** @type {(role: string) => Map<string, Element[]>} */
const namesakes = remembered((role) =>
  Map.groupBy(
    descendants(document).filter((element) => roleOf(element) === role),
    signOf,
  ),
);

/** @type {(elements: Element[]) => Element[]} */
const shownOf = remembered((elements) => elements.filter(surfaceOf));

/** @type {(element: Element) => object} */
function placeOf(element) {
  const position = positionOf(element);
  const heading = headingsOf(document).findLast((one) => positionOf(one) < position);
  const isAnonymous = roleOf(element) === "generic" && !nameOf(element);
  const alike = isAnonymous
    ? plainSignOf(element) && plainNamesakes(pathOf(element)).get(plainSignOf(element))
    : shownOf(namesakes(roleOf(element)).get(signOf(element)) ?? []);
  const twins = (alike || []).filter((twin) => twin !== element);
  return {
    path: pathOf(element),
    heading: heading && textOf(heading),
    before: textBeside(element, "previousSibling"),
    after: textBeside(element, "nextSibling"),
    twins: twins.length,
    index: twins.filter((twin) => positionOf(twin) < position).length,
  };
}

/**
 * An `Element` of the contract, with its box measured in this frame.
 * @type {(element: Element) => object}
 */
export function describe(element) {
  const { x, y, width, height } = boxOf(surfaceOf(element) ?? element);
  return {
    ref: refOf(element),
    role: roleOf(element),
    basic_role: roleOf(element) === basicRoleOf(element) ? undefined : basicRoleOf(element),
    name: nameOf(element),
    tag: element.localName,
    label: labelInPlace(element).text,
    label_kind: labelInPlace(element).kind,
    shows_value: showsValue(element) || undefined,
    text: isDrawing(element) || isCalendar(element) ? "" : textOf(element),
    attributes: attributesOf(element),
    selector: selectorsOf(element),
    state: stateOf(element),
    bounds: { x, y, width, height },
    place: placeOf(element),
    containers: containersOf(element),
    submits: submits(element),
  };
}
