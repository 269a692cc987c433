// The clickable demo's player. Place 0 is the cover, the steps follow, and the last place is the ending.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const [player, stage, camera, hotspot, card] = ["#player", "#stage", "#camera", "#hotspot", "#card"].flatMap(all);
const [shots, captions, marks] = [".shot", ".caption", "#progress a"].map(all);
const ending = shots.length;
const MARGIN = 14;
const GAP = 18;
/** At a smaller scale, a page's text cannot be read. */
const LEGIBLE = 0.62;
const EDGE = 12;
let place = 0;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
/** The cover stands on the last picture, which shows what the demo leads to. */
const coverShot = shots.findLast((shot) => shot.querySelector("img")) ?? shots[0];
/** An ending without a picture of its own stays on that one too. */
const currentShot = () => (place === 0 || place === ending ? coverShot : shots[place - 1]);
/** How far the reader has dragged the picture sideways, on a phone. */
let dragged = 0;

/** @type {(text: string) => Box} */
function boxOf(text) {
  const [x, y, width, height] = text.split(" ").map(Number);
  return { x, y, width, height };
}

/**
 * A box of the step's, in the picture's pixels. The ending has only a subject, and a frame is that of a question of the
 * browser's.
 * @type {(name: "target" | "ring" | "frame" | "subject") => Box | undefined}
 */
function area(name) {
  const text = name === "subject" || (place > 0 && place < ending) ? currentShot().dataset[name] : undefined;
  return text ? boxOf(text) : undefined;
}

/** @param {Element} shot */
function sizeOf(shot) {
  const picture = shot.querySelector("img") ?? camera.querySelector("img");
  return {
    width: Number(picture?.getAttribute("width") ?? 1424),
    height: Number(picture?.getAttribute("height") ?? 893),
  };
}

/**
 * A ring with the text that stands just before it, if both fit in a width.
 * @type {(ring: Box, things: Box[], room: number) => Box}
 */
function withLabel(ring, things, room) {
  const before = { ...ring, x: ring.x - 60, width: 60 };
  const x = Math.min(ring.x, ...things.filter((thing) => overlap(thing, before) > 0).map((thing) => thing.x));
  return ring.x + ring.width - x < room - 40 ? { ...ring, x, width: ring.x + ring.width - x } : ring;
}

/** Fits the picture to the stage or, on a phone, closes in on what matters. Then places the hotspot and the caption. */
function arrange() {
  const size = sizeOf(currentShot());
  const [width, height, ring] = [stage.clientWidth, stage.clientHeight, area("ring")];
  const compact = getComputedStyle(player).getPropertyValue("--compact") !== "";
  const fit = Math.min(width / size.width, height / size.height);
  const least =
    size.height > size.width ? Math.min(width / size.width, 1) : Math.max(width / size.width, height / size.height);
  const things = (currentShot().dataset.things ?? "").split(",").filter(Boolean).map(boxOf);
  const aim = area("frame") ?? (ring ? withLabel(ring, things, width / LEGIBLE) : area("subject"));
  const closest = aim ? Math.min((width - 2 * EDGE) / aim.width, (height - 2 * EDGE) / aim.height) : 0;
  const scale = compact ? clamp(closest, Math.max(least, LEGIBLE), Math.max(least, ring ? 0.9 : 0.7)) : fit;

  // What is too long to stand in the middle is seen from its start.
  /** @type {(room: number, start?: number, length?: number) => number} */
  const centring = (room, start = 0, length = Infinity) =>
    Math.max(room / 2 - (start + length / 2) * scale, EDGE - start * scale);
  /** @type {(room: number, whole: number, wanted: number, moved?: number) => number} */
  const offset = (room, whole, wanted, moved = 0) => {
    const spare = room - whole * scale;
    return spare >= 0 ? spare / 2 : clamp(clamp(wanted, spare, 0) + moved, spare, 0);
  };
  // What a heading heads stands after it and below it.
  const isHeading = !ring && aim && aim.width * scale < width / 2;
  const left = offset(width, size.width, centring(width, aim?.x, isHeading ? Infinity : aim?.width), dragged);
  const top = offset(height, size.height, ring ? centring(height, aim?.y, aim?.height) : 60 - (aim?.y ?? 0) * scale);
  camera.style.transform = `translate(${left}px, ${top}px) scale(${scale})`;

  /** @type {(box: Box) => Box} */
  const staged = (box) => ({
    x: left + box.x * scale,
    y: top + box.y * scale,
    width: box.width * scale,
    height: box.height * scale,
  });
  const spot = ring && staged(ring);
  hotspot.hidden = !spot;
  if (spot)
    hotspot.style.cssText = `left: ${spot.x}px; top: ${spot.y}px; width: ${spot.width}px; height: ${spot.height}px`;
  card.removeAttribute("data-side");
  if (compact || place === 0) card.removeAttribute("style");
  else placeCard(spot, things.map(staged), staged({ x: 0, y: 0, ...size }));
}

/** @type {(one: Box, other: Box) => number} */
const overlap = (one, other) =>
  Math.max(0, Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x)) *
  Math.max(0, Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y));

/**
 * Puts the caption where it hides the least: beside the hotspot or else in a corner. What stands near the hotspot is
 * likely to be its label, and counts the most.
 * @type {(spot: Box | undefined, things: Box[], picture: Box) => void}
 */
function placeCard(spot, things, picture) {
  const size = { width: card.offsetWidth, height: card.offsetHeight };
  const [lastX, lastY] = [stage.clientWidth - size.width - MARGIN, stage.clientHeight - size.height - MARGIN];
  const corners = [lastY - MARGIN, 2 * MARGIN].flatMap((y) =>
    [lastX - MARGIN, 2 * MARGIN].map((x) => ({ side: "", x, y })),
  );
  const middle = spot ? { x: spot.x + spot.width / 2, y: spot.y + spot.height / 2 } : { x: 0, y: 0 };
  const across = [size.width / 2, 30, size.width - 30].map((before) => clamp(middle.x - before, MARGIN, lastX));
  const down = [40, 24, size.height - 24].map((before) => clamp(middle.y - before, MARGIN, lastY));
  const beside = (spot ? [spot] : []).flatMap(({ x, y, width, height }) => [
    // A phone's picture leaves room beside it.
    { side: "right", x: picture.x + picture.width + GAP, y: down[0] },
    ...down.map((y) => ({ side: "right", x: x + width + GAP, y })),
    ...across.map((x) => ({ side: "below", x, y: y + height + GAP })),
    ...down.map((y) => ({ side: "left", x: x - size.width - GAP, y })),
    ...across.map((x) => ({ side: "above", x, y: y - size.height - GAP })),
  ]);
  const near = spot && { x: spot.x - 140, y: spot.y - 30, width: spot.width + 200, height: spot.height + 40 };
  /** @type {(at: {side: string, x: number, y: number}) => number} */
  const cost = (at) => {
    const box = { ...at, ...size };
    const hidden = things.map((thing) => overlap(thing, box) * (near && overlap(thing, near) ? 50 : 1));
    return hidden.reduce((sum, one) => sum + one, spot && !at.side ? 12_000 + 1000 * overlap(spot, box) : 0);
  };
  const fitting = beside.filter((at) => at.x >= MARGIN && at.x <= lastX && at.y >= MARGIN && at.y <= lastY);
  const { side, x, y } = [...fitting, ...corners].reduce((best, at) => (cost(at) < cost(best) - 300 ? at : best));
  if (side) {
    card.dataset.side = side;
    const isUpright = side === "below" || side === "above";
    const pointer = isUpright ? clamp(middle.x - x, 22, size.width - 22) : clamp(middle.y - y, 22, size.height - 22);
    card.style.setProperty("--pointer", `${pointer}px`);
  }
  card.style.left = `${x}px`;
  card.style.top = `${y + stage.offsetTop}px`;
}

/** Uncovers the picture from after the step: for typing, a character at a time. */
function showResult() {
  const [shot, aim] = [currentShot(), area("target")];
  const result = shot.querySelector(".result");
  if (!result || place === ending || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  if (shot.dataset.kind !== "type" || !aim) {
    result.animate({ opacity: [0, 1] }, { delay: 700, duration: 200, fill: "backwards" });
    return;
  }
  const characters = clamp(Number(shot.dataset.characters), 1, 200);
  const uncovered = (/** @type {number} */ width) => `xywh(${aim.x}px ${aim.y}px ${width}px ${aim.height}px)`;
  const timing = { delay: 450, duration: clamp(characters * 60, 300, 1400), easing: `steps(${characters})` };
  result.animate(
    { clipPath: [uncovered(0), uncovered(Math.min(aim.width, characters * 8 + 16))] },
    { ...timing, fill: "backwards" },
  );
}

/** @param {number} wanted */
function show(wanted) {
  const [previous, hadFocus] = [place, player.contains(document.activeElement)];
  place = clamp(wanted, 0, ending);
  dragged = 0;
  // A course counts a chapter as done by this.
  if (place === ending && previous === ending - 1) parent.postMessage({ clikta: "finished" }, "*");
  player.classList.toggle("moving", previous > 0 && place > 0);
  player.dataset.at = place === 0 ? "cover" : place === ending ? "end" : "step";
  shots.forEach((shot) => (shot.hidden = shot !== currentShot()));
  captions.forEach((caption, index) => (caption.hidden = index !== place));
  marks.forEach((mark, index) => {
    mark.classList.toggle("seen", index < place);
    mark.ariaCurrent = index + 1 === place ? "step" : null;
  });
  // This shot and the next are decoded ahead, so that going on never shows a blank.
  for (const picture of [currentShot(), shots[place] ?? coverShot].flatMap((shot) => [
    ...shot.querySelectorAll("img"),
  ])) {
    picture.loading = "eager";
  }
  all("#address")[0].textContent = currentShot().dataset.address ?? "";
  all("#count")[0].textContent = place > 0 ? `${Math.min(place, marks.length)} / ${marks.length}` : "";
  hotspot.ariaLabel = captions[place].querySelector("h2")?.textContent ?? "";
  arrange();
  showResult();
  if (hadFocus && !document.activeElement?.checkVisibility()) {
    all("#start, #next, #again")
      .find((button) => button.checkVisibility())
      ?.focus({ preventScroll: true });
  }
}

/** Shows a place, and makes the address a link to it. @param {number} wanted */
function go(wanted) {
  if (clamp(wanted, 0, ending) === place) return;
  show(wanted);
  // An inline frame made from `srcdoc` has no address to change.
  if (location.protocol !== "about:")
    history.replaceState(null, "", `#${place === 0 ? "" : place === ending ? "end" : `step-${place}`}`);
}

const linkedPlace = () => (location.hash === "#end" ? ending : Number(/^#step-(\d+)$/.exec(location.hash)?.[1] ?? 0));

all("#hotspot, #start, #next").forEach((button) => button.addEventListener("click", () => go(place + 1)));
all("#previous")[0].addEventListener("click", () => go(place - 1));
all("#again")[0].addEventListener("click", () => go(1));
marks.forEach((mark, index) =>
  mark.addEventListener("click", (event) => {
    event.preventDefault();
    go(index + 1);
  }),
);
addEventListener("keydown", (event) => {
  const forward = document.dir === "rtl" ? -1 : 1;
  /** @type {Record<string, number>} */
  const places = {
    ArrowRight: place + forward,
    ArrowLeft: place - forward,
    PageDown: place + 1,
    PageUp: place - 1,
    Home: 0,
    End: ending,
  };
  if (event.target === document.body) Object.assign(places, { Enter: place + 1, " ": place + 1 });
  if (!(event.key in places) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(places[event.key]);
});
stage.addEventListener("pointermove", ({ buttons, movementX }) => {
  if (!buttons) return;
  player.classList.remove("moving");
  dragged += movementX;
  arrange();
});
addEventListener("hashchange", () => show(linkedPlace()));

const first = sizeOf(shots[0]);
player.style.setProperty("--shape", String(Math.max(first.width / first.height, first.width < first.height ? 1.6 : 1)));
player.style.setProperty("--steps", String(marks.length));
show(linkedPlace());
new ResizeObserver(arrange).observe(stage);
