// Tasks in a back office that is made of real libraries: MUI and Ant Design. See office/judge.mjs.

import { test } from "node:test";

import { preferShell } from "../support/browser.mjs";
import { judgeIn } from "./office/judge.mjs";
import { startOffice } from "./office/server.mjs";
import antd from "./office/tasks/antd.mjs";
import mui from "./office/tasks/mui.mjs";

preferShell();

const judge = judgeIn(async (t) => [await startOffice(t), await startOffice(t)]);

for (const [name, task] of Object.entries({ ...mui, ...antd })) test(name, () => judge(name, task));
