// TipTap.

import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";

import { load, save } from "../parts/api.js";
import { block, field, showForm } from "../parts/plain.js";

const record = await load();
showForm({
  noun: "Article",
  record,
  fields: [field("title", "Title"), block("Body", '<div class="editor"></div>')],
  submit: ({ elements }) => save({ title: elements.title.value, body: editor.getHTML() }),
});

const editor = new Editor({
  element: document.querySelector(".editor"),
  extensions: [StarterKit],
  content: record.body,
});
