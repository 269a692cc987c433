// Several plugins as one, since each component takes a minute to compile. Each is a module, as its author wrote it.

import { tools as guide } from "./guide.js";
import { tools as orders } from "./orders.js";
import { DESCRIPTORS, tools as probe } from "./probe.js";
import { tools as released } from "./released.js";
import { tools as template } from "./template.js";

const PARTS = [released, template, orders, guide, probe];
DESCRIPTORS.push(...PARTS.map((part) => JSON.parse(part.describe())));

export const tools = {
  describe: () => JSON.stringify({ ...DESCRIPTORS.at(-1), tools: DESCRIPTORS.flatMap(({ tools }) => tools) }),
  call(name, input, context) {
    const owner = DESCRIPTORS.findIndex(({ tools }) => tools.some((tool) => tool.name === name));
    return PARTS[owner].call(name, input, context);
  },
  run: (kind, input, context) => (kind === "survey" ? guide : probe).run(kind, input, context),
};
