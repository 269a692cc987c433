// CodeMirror 5.

import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/javascript/javascript.js";

import { load, save } from "../parts/api.js";
import { field, showForm } from "../parts/plain.js";

const { name, code } = showForm({
  noun: "Report",
  record: await load(),
  fields: [
    field("name", "Name"),
    field("code", "Filter", '<div class="editor"><textarea id="code" name="code"></textarea></div>'),
  ],
  submit: () => save({ name: name.value, code: editor.getValue() }),
}).elements;

const editor = CodeMirror.fromTextArea(code, { mode: "javascript", lineNumbers: true, autoCloseBrackets: true });
