// Uses each part of the SDK. ../python/probe.py has the same tools, apart from the last two.

import * as backlot from "./.backlot/javascript/backlot.js";

const { BacklotError, browser, http, jobs, log, person, settings, store } = backlot;

export const DESCRIPTORS = [];

const echo = jobs.define("echo", async (first) => {
  log.progress(1, 2, "listening");
  return [first, jobs.receive(60_000), backlot.context().job];
});

function failureOf(work) {
  try {
    return work();
  } catch (error) {
    return error instanceof BacklotError && [error.kind, error.detail];
  }
}

const functions = {
  descriptors: () => DESCRIPTORS,

  files() {
    store.write("a/b", "é");
    store.append("a/b", Uint8Array.of(33), { durable: false });
    store.copy("a/b", { folder: "work", path: "copy" });
    const seen = store.watch("a/b");
    store.rename("a/b", "a/c");
    const entries = store.entries("a").map((it) => [it.name, it.isFolder, it.size]);
    for (let turn = 0; turn < 300; turn++) store.lock("a/c", () => store.stat("a/c"));
    store.writeJson("a/list", entries);
    const listed = store.readJson("a/list");
    const found = [listed, store.readText("a/c"), [...store.read("a/c", 2)], store.watch("a/b", seen, 5000) !== seen];
    store.remove("a");
    return [...found, store.stat("a"), store.read("a/c"), store.locate({ folder: "work", path: "copy" })];
  },

  send({ url }) {
    const parts = { query: { q: "a&b" }, headers: { "X-Own": "1" }, json: { é: 1 }, secrets: ["key"] };
    const answer = http.post(url, parts);
    return [answer.status, answer.header("X-Said"), answer.json()];
  },

  failures({ url }) {
    const asking = [() => person.confirm("Sure?"), () => person.ask("Where?", { town: { type: "string" } })];
    return [() => http.get(url), () => settings.get("absent"), ...asking].map(failureOf);
  },

  refuse() {
    throw new BacklotError("conflict", "Not now.", { until: 3 });
  },

  circumstances() {
    const { caller, time_limit } = backlot.context();
    const found = [settings.get("greeting"), settings.get("absent", 0), settings.hasSecret("key"), settings.folders()];
    return [caller, time_limit, ...found];
  },

  converse() {
    const [answered, unwanted] = [echo.start("one"), echo.start("never")];
    jobs.send(answered, { then: 2 });
    jobs.cancel(unwanted);
    const { result, progress } = echo.wait(answered, 20_000);
    const isEchoed = JSON.stringify(result) === JSON.stringify(["one", { then: 2 }, answered]);
    return [isEchoed, progress, echo.wait(unwanted, 20_000).state];
  },

  browse({ url }) {
    const page = browser.open(undefined, { viewport: { width: 400, height: 300 } });
    const found = [page.goto(url).title, page.table(), page.table("table", 1)];
    page.holdWrites((write) => write.fields[0].value === "right");
    for (const name of ["wrong", "right"]) {
      page.fill({ name: "Name" }, name);
      page.click({ role: "button", name: "Save" });
    }
    found.push(page.writes().writes.map(({ stage }) => stage));
    store.write("note.txt", "a note");
    page.upload(["note.txt"], "[type=file]");
    page.choose("select", "Large");
    page.act({ type: "check", checked: true }, page.describe({ roles: ["checkbox"] }).elements[0]);
    found.push(page.evaluate("state()"), page.snapshot().outline.includes('button "Save"'));
    found.push(String.fromCharCode(...page.pdf().subarray(0, 4)), failureOf(() => page.click("td"))[0]);
    const picture = page.picture({ format: "png" });
    page.close();
    return backlot.reply([...found, browser.pages()], backlot.image(picture));
  },

  show: ({ data }) => backlot.image(Uint8Array.from(data)),

  // `fetch` is wasi:http.
  fetch: async ({ url, init }) => [await (await fetch(url, init)).text()],

  async hoard({ url, count }) {
    const answers = [];
    while (answers.length < count) answers.push(await fetch(url));
    return count;
  },
};

export const tools = backlot.plugin({
  name: "probe",
  description: "Uses the SDK.",
  asks: {
    http: ["any"],
    folders: { "*": { write: true }, work: { write: true } },
    secrets: { key: { header: "x-api-key" } },
    browser: { visit: ["any"], load: ["any"], profiles: ["default"], script: true },
  },
  jobs: [echo],
  tools: Object.fromEntries(Object.entries(functions).map(([name, run]) => [name, { description: "", run }])),
});
