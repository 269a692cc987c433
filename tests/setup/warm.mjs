// Compiles once what many test files would otherwise compile side by side.

import { startHost, testPlugin } from "../support/backlot.mjs";

const plugins = { probe: await testPlugin("probe"), driver: await testPlugin("driver") };
const host = await startHost({ after() {} }, { plugins });
for (const tool of ["clikta_list_recordings", "list_playbooks", "get_all_pending"]) await host.call(tool);
await host.stop();
