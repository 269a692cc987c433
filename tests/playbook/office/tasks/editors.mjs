// TipTap, CodeMirror and Monaco.

const article = (body) => ({ "articles/2": { body } });

/** What a person types where the editor indents, and closes the brace. */
const KEYS = 'if (order.late) {\nnotify("sales", [1, 2]);';
const shown = (indent) => `if (order.late) {\n${indent}notify("sales", [1, 2]);\n}`;

const CODE = `function fee(order) {
  const rates = { "EU": [4, 9], 'US': [7] };

  if (order.items.length > 2) {
    return rates[order.zone][0]; // it's cheaper :)
  }
  return 0;
}`;

const codeTask = (at, lines, indent) => ({
  at,
  async show(I) {
    await I.click(I.page.locator(lines).first());
    await I.typeOver(KEYS);
    await I.save();
  },
  holds: { [at]: { code: shown(indent) } },
  runs: [{ values: [[shown(indent), CODE]], holds: { [at]: { code: CODE } } }],
});

export default {
  "TipTap lines with a blank one": {
    at: "articles/2",
    async show(I) {
      await I.click(I.page.locator(".tiptap"));
      await I.typeOver("Dear all,\n\nWe open at nine.\nThe office");
      await I.save();
    },
    holds: article("<p>Dear all,</p><p></p><p>We open at nine.</p><p>The office</p>"),
    runs: [
      {
        values: [["Dear all,\n\nWe open at nine.\nThe office", "Hello,\nTea & cake at four.\n\nBring <one> cup.\nBo"]],
        holds: article("<p>Hello,</p><p>Tea &amp; cake at four.</p><p></p><p>Bring &lt;one&gt; cup.</p><p>Bo</p>"),
      },
    ],
  },
  "CodeMirror 5 code": codeTask("reports/4", ".CodeMirror-line", "  "),
  "CodeMirror 6 code": codeTask("webhooks/6", ".cm-line", "  "),
  "Monaco code": codeTask("rules/8", ".view-line", "    "),
};
