// Monaco, with all its features and one language.

import * as monaco from "monaco-editor/editor";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/javascript/register";

import { load, save } from "../parts/api.js";
import { block, field, showForm } from "../parts/plain.js";

self.MonacoEnvironment = { getWorker: () => new Worker("/assets/monaco-worker.js", { type: "module" }) };

const record = await load();
showForm({
  noun: "Rule",
  record,
  fields: [field("name", "Name"), block("Code", '<div class="editor" style="height: 280px"></div>')],
  submit: ({ elements }) => save({ name: elements.name.value, code: editor.getValue() }),
});

const editor = monaco.editor.create(document.querySelector(".editor"), {
  value: record.code ?? "",
  language: "javascript",
});
