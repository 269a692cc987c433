// Reads React's tree of fibers. All of it is React's internals, which have no types.

const MEMO = 14;

/**
 * The fibers from a node's up to the root, as they are shown. React has two of each, and links to either.
 * @param {any} node
 * @returns {any[]}
 */
export function fibersOf(node) {
  const path = [];
  const key = Object.keys(node).find((name) => name.startsWith("__reactFiber$"));
  for (let fiber = key && node[key]; fiber; fiber = fiber.return) path.push(fiber);
  let shown = path.at(-1)?.stateNode?.current;
  for (let at = path.length - 1; at >= 0; at--) {
    while (shown && shown !== path[at] && shown !== path[at].alternate) shown = shown.sibling;
    path[at] = shown ?? path[at];
    shown = path[at].child;
  }
  return path;
}

/**
 * The fiber that a component's tag made. A `memo` may have a second one within it.
 * @param {any} owner
 * @param {any[]} path
 */
export function fiberFor(owner, path) {
  const fiber = owner.return?.tag === MEMO ? owner.return : owner;
  return path.find((other) => other === fiber || other === fiber.alternate) ?? fiber;
}

/**
 * The function in a `memo`, a `forwardRef` or a `lazy`.
 * @param {any} type
 * @returns {any}
 */
export function unwrap(type) {
  const inner = type?.$$typeof && (type.render ?? type.type ?? type._payload?.value ?? type._payload?._result?.default);
  return inner ? unwrap(inner) : type;
}

/**
 * @param {any} type
 * @returns {string | undefined}
 */
export function nameOf(type) {
  if (typeof type === "string") return type;
  const name = type?.displayName ?? unwrap(type)?.displayName ?? unwrap(type)?.name;
  // Fast Refresh lends these names to functions that have none.
  return typeof name === "string" && !/^(_c\d*)?$/.test(name) ? name : undefined;
}

/**
 * The text and the elements in a prop. What a server component drew may be wrapped in a `lazy`.
 * @param {any} value
 * @returns {any[]}
 */
export function contentsOf(value) {
  if (Array.isArray(value)) return value.flatMap(contentsOf);
  if (typeof value === "string") return [value];
  if (!value?.$$typeof) return [];
  if (value._payload) return contentsOf(value._payload.value);
  return value.props ? [value] : [];
}

/**
 * The elements that a fiber was handed. A fragment may have no fiber of its own.
 * @param {any} props
 * @returns {any[]}
 */
function elementsIn(props) {
  return contentsOf(Object.values(props ?? {}))
    .filter((it) => it.props)
    .flatMap((it) => (it.type === Symbol.for("react.fragment") ? [it, ...elementsIn(it.props)] : [it]));
}

/**
 * The element that a fiber shows now, as the app made it. A fiber keeps the stack of the first element that it showed,
 * and a library that clones an element becomes its owner. What a component returns is kept nowhere.
 * @param {any} fiber
 * @param {any[]} path
 * @param {boolean} cloned Whether the fiber's parent returned a clone of its child.
 */
export function elementFor(fiber, path, cloned) {
  const originOf = (/** @type {any} */ element) => element._source ?? element._debugStack;
  /** @type {any} */
  let found;
  for (const above of path.slice(path.indexOf(fiber) + 1)) {
    const elements = elementsIn(above.memoizedProps);
    const alike = elements.filter((it) => unwrap(it.type) === unwrap(fiber.type));
    const isOriginal = (/** @type {any} */ it) => originOf(it) === originOf(found) && it._owner !== found._owner;
    if (found) found = alike.find(isOriginal) ?? found;
    else found = elements.find((it) => it.props === fiber.memoizedProps);
    if (!found && cloned && alike.length === 1) found = alike[0];
    cloned = false;
  }
  return found;
}
