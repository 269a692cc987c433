// CodeMirror 6.

import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";

import { load, save } from "../parts/api.js";
import { block, field, showForm } from "../parts/plain.js";

const record = await load();
showForm({
  noun: "Webhook",
  record,
  fields: [field("name", "Name"), block("Script", '<div class="editor"></div>')],
  submit: ({ elements }) => save({ name: elements.name.value, code: editor.state.doc.toString() }),
});

const editor = new EditorView({
  doc: record.code,
  extensions: [basicSetup, javascript()],
  parent: document.querySelector(".editor"),
});
