// The module that is packed, from beside a plugin.js. It adds `worker` to that file's `tools`, which have no `run` if
// they are from an early template, and then start no job.

import * as plugin from "./plugin.js";

export * from "./plugin.js";

export const worker = { run: (kind, input, context) => plugin.tools.run(kind, input, context) };
