// Serves the office until it is interrupted, to try it by hand.

import { startOffice } from "./server.mjs";

console.log((await startOffice({ after() {} })).url);
