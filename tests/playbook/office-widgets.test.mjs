// Tasks in a back office that is made of real libraries: those that each make one control. See office/judge.mjs.

import { test } from "node:test";

import { preferShell } from "../support/browser.mjs";
import { judgeIn } from "./office/judge.mjs";
import { startOffice } from "./office/server.mjs";
import editors from "./office/tasks/editors.mjs";
import fields from "./office/tasks/fields.mjs";
import lists from "./office/tasks/lists.mjs";

preferShell();

const judge = judgeIn(async (t) => [await startOffice(t), await startOffice(t)]);

for (const [name, task] of Object.entries({ ...lists, ...fields, ...editors })) test(name, () => judge(name, task));
