/**
 * Starts a plugin's script in the page's own world, with its `backlot`.
 * @param {(backlot: {send: (value: unknown) => void}) => void} script
 * @param {boolean} topOnly
 */
export function startInjected(script, topOnly) {
  if (topOnly && window !== top) return;
  const world = /** @type {any} */ (globalThis);
  const post = world.backlotSend;
  const backlot = { send: (/** @type {unknown} */ value) => post(JSON.stringify(value ?? null)) };
  (world[Symbol.for("backlot")] ??= []).push(backlot);
  script(backlot);
}
