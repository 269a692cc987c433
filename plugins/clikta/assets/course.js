// A course's one page: it shows a chapter at a time, keeps the reader's progress, and searches every step.

/** @type {(selector: string, within?: ParentNode) => HTMLInputElement[]} */
const all = (selector, within = document) => /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(selector)]);
const [contents, results, search, progress] = ["#contents", "#results", "#search", "#progress"].flatMap((id) =>
  all(id),
);
const chapters = all(".chapter");
const KEY = `clikta-course-${document.body.dataset.key}`;

/** A sandboxed page has no storage. There, progress lasts until the page is left. */
function stored(/** @type {string | undefined} */ value = undefined) {
  try {
    return value === undefined ? localStorage.getItem(KEY) : localStorage.setItem(KEY, value);
  } catch {
    return null;
  }
}

const done = new Set(stored()?.split(" "));

function showProgress() {
  const count = chapters.filter(({ id }) => done.has(id)).length;
  Object.assign(all("progress")[0], { max: chapters.length, value: count });
  const phrase = progress.dataset.phrase ?? "";
  all("#tally")[0].textContent = phrase.replace("{1}", String(count)).replace("{2}", String(chapters.length));
  for (const { id } of chapters) {
    all(`#${id} footer input`)[0].checked = done.has(id);
    all(`aside nav [href="#${id}"]`)[0].classList.toggle("done", done.has(id));
    all(`.chapters li:has([href="#${id}"]) .finished`)[0].hidden = !done.has(id);
  }
  all("#begin")[0].setAttribute("href", `#${(chapters.find(({ id }) => !done.has(id)) ?? chapters[0]).id}`);
}

/** @type {(chapter: Element, isDone?: boolean) => void} */
function mark({ id }, isDone = true) {
  done[isDone ? "add" : "delete"](id);
  stored([...done].join(" "));
  showProgress();
}

/** Shows what the address names: the contents, a chapter, or a step of one. */
function show() {
  const named = document.getElementById(location.hash.slice(1));
  const current = named?.closest("article") ?? contents;
  for (const part of [contents, results, ...chapters]) part.hidden = part !== current;
  for (const link of all("aside nav a"))
    link.ariaCurrent = link.getAttribute("href") === `#${current.id}` ? "page" : null;
  for (const video of document.querySelectorAll("video")) if (!current.contains(video)) video.pause();
  const demo = current.querySelector("iframe");
  if (demo && !demo.src) demo.src = demo.dataset.source ?? "";
  search.value = "";
  if (named && named !== current) named.scrollIntoView();
  else scrollTo(0, 0);
}

/** @type {(text: string | null) => string} */
const plain = (text) => (text ?? "").normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @type {(tag: string, properties: object) => HTMLElement} */
const made = (tag, properties) => Object.assign(document.createElement(tag), { dir: "auto" }, properties);

const entries = chapters.flatMap((chapter) =>
  all("header, .words", chapter).map((words) => ({
    id: words.closest("[id]")?.id,
    chapter: all("h1", chapter)[0].textContent,
    heading: all("h1, h2", words)[0].textContent,
    note: all(".intro, .note", words)[0]?.textContent ?? "",
    text: plain(
      all("h1, h2, .intro, .note, .value", words)
        .map((part) => part.textContent)
        .join(" "),
    ),
  })),
);

function find() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  if (!words.length) return search.value ? undefined : show();
  const found = entries.filter(({ text }) => words.every((word) => text.includes(word)));
  const items = found.map(({ id, chapter, heading, note }) => {
    const item = made("li", {});
    item.append(
      made("p", { className: "kicker", textContent: chapter }),
      made("a", { href: `#${id}`, textContent: heading }),
    );
    item.append(made("p", { className: "note", textContent: note }));
    return item;
  });
  all("ol", results)[0].replaceChildren(...items);
  all("[role=status]", results)[0].hidden = found.length > 0;
  for (const part of [contents, results, ...chapters]) part.hidden = part !== results;
}

chapters.forEach((chapter, index) => {
  const [tick, onward, next] = [all("footer input", chapter)[0], all(".onward", chapter)[0], chapters[index + 1]];
  tick.addEventListener("change", () => mark(chapter, tick.checked));
  chapter.querySelector("video")?.addEventListener("ended", () => mark(chapter));
  onward.addEventListener("click", () => mark(chapter));
  if (next) Object.assign(onward, { href: `#${next.id}`, textContent: onward.dataset.next });
});
addEventListener("message", ({ source, data }) => {
  const chapter = chapters.find((it) => it.querySelector("iframe")?.contentWindow === source);
  if (chapter && data?.clikta === "finished") mark(chapter);
});
addEventListener("hashchange", () => {
  show();
  all("article:not([hidden]) h1")[0].focus({ preventScroll: true });
});
// A link to where the reader already is changes no address.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) show();
});
search.addEventListener("input", find);
showProgress();
show();
