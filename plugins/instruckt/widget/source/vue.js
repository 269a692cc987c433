// The app's tags that led to an element in Vue. Only a development build tells, and it tells no lines.
import { isLibrary, stemOf } from "./paths.js";
import { onlyOf, tagsFitting } from "./tags.js";

/**
 * A package may come with the paths of its author's files. Only what the development server compiled can be reloaded.
 * @param {any} type
 */
const isApps = (type) => type.__file && type.__hmrId && !isLibrary(type.__file);

/**
 * The names under which a template knows a component.
 * @param {any} type
 * @param {any} writer
 * @returns {string[]}
 */
function namesOf(type, writer) {
  const scopes = [writer.devtoolsRawSetupState, writer.type.components, writer.appContext.components];
  const given = scopes.flatMap((scope) => Object.keys(scope ?? {}).filter((name) => scope[name] === type));
  return [...given, type.name, type.__name, type.__file && stemOf(type.__file)].filter(Boolean);
}

/**
 * @param {any} node
 * @returns {Generator<import("./types.js").Site>} Nearest first.
 */
export function* vueSites(node) {
  const vue2 = node.__vue__?.$options;
  if (vue2?.__file && !isLibrary(vue2.__file)) yield { component: vue2.name ?? stemOf(vue2.__file), file: vue2.__file };

  // `ctx` is the component whose template has the tag, even if another shows it in a slot.
  for (let vnode = node.__vnode; vnode?.ctx; vnode = vnode.ctx.vnode) {
    const { type, props, children, ctx: writer } = vnode;
    if (!isApps(writer.type)) continue;
    const file = writer.type.__file;
    const isElement = typeof type === "string";
    const names = isElement ? [type] : namesOf(type, writer);
    const first = typeof children === "string" ? children : undefined;
    yield {
      component: writer.type.name ?? stemOf(file),
      file,
      tag: isElement ? undefined : names[0],
      async refine(files) {
        const { text = "" } = await files.viteModule(file);
        const template = text.replace(/<(script|style)\b[^]*?<\/\1>/g, (block) => block.replace(/./g, " "));
        // `<component :is>` can draw anything.
        const tag = onlyOf(tagsFitting(template, { names: [...names, "component"], props: props ?? {}, first }));
        return tag ? { line: tag.line, column: tag.column, tag: isElement ? undefined : tag.name } : {};
      },
    };
  }
}
