// Compiles once what many test files would otherwise compile side by side.

import { startHost, testPlugin } from "../support/backlot.mjs";

const plugins = { probe: await testPlugin("probe"), driver: await testPlugin("driver") };
const host = await startHost({ after() {} }, { plugins });
await host.stop();
