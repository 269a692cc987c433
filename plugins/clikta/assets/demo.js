// The clickable demo's player. Place 0 is the cover, the steps follow, and the last place is the ending.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const [player, stage, camera, hotspot, card] = ["#player", "#stage", "#camera", "#hotspot", "#card"].flatMap(all);
const [shots, captions, marks] = [".shot", ".caption", "#progress a"].map(all);
const ending = shots.length;
const MARGIN = 14;
let place = 0;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
/** The cover stands on the last picture, which shows what the demo leads to. */
const coverShot = shots.findLast((shot) => shot.querySelector("img")) ?? shots[0];
const currentShot = () => shots[place - 1] ?? coverShot;

/** @returns {Box | undefined} The step's target, in the picture's pixels. */
function target() {
  const numbers = place > 0 ? currentShot().dataset.target?.split(" ").map(Number) : undefined;
  return numbers && { x: numbers[0], y: numbers[1], width: numbers[2], height: numbers[3] };
}

/** @param {Element} shot */
function sizeOf(shot) {
  const picture = shot.querySelector("img") ?? camera.querySelector("img");
  return {
    width: Number(picture?.getAttribute("width") ?? 1424),
    height: Number(picture?.getAttribute("height") ?? 893),
  };
}

/** Fits the picture to the stage or, on a phone, closes in on the target. Then places the hotspot and the caption. */
function arrange() {
  const size = sizeOf(currentShot());
  const [width, height, aim] = [stage.clientWidth, stage.clientHeight, target()];
  const compact = getComputedStyle(player).getPropertyValue("--compact") !== "";
  const fit = Math.min(width / size.width, height / size.height);
  const fill = Math.max(width / size.width, height / size.height);
  let scale = compact && place === 0 ? fill : fit;
  if (compact && aim)
    scale = clamp(Math.min((width - 48) / aim.width, (height - 48) / aim.height), fill, Math.max(fill, 0.9));

  /** @type {(room: number, whole: number, start?: number, length?: number) => number} */
  const offset = (room, whole, start = 0, length = whole) => {
    const spare = room - whole * scale;
    const centred = Math.max(room / 2 - (start + length / 2) * scale, aim ? 24 - start * scale : spare);
    return spare >= 0 ? spare / 2 : clamp(centred, spare, 0);
  };
  const [left, top] = [offset(width, size.width, aim?.x, aim?.width), offset(height, size.height, aim?.y, aim?.height)];
  camera.style.transform = `translate(${left}px, ${top}px) scale(${scale})`;

  const spot = aim && {
    x: left + aim.x * scale - 6,
    y: top + aim.y * scale - 6,
    width: aim.width * scale + 12,
    height: aim.height * scale + 12,
  };
  hotspot.hidden = !spot;
  if (spot)
    hotspot.style.cssText = `left: ${spot.x}px; top: ${spot.y}px; width: ${spot.width}px; height: ${spot.height}px`;
  card.removeAttribute("data-side");
  if (compact || place === 0) card.removeAttribute("style");
  else placeCard(spot, width, height);
}

/**
 * Puts the caption on the first side of the hotspot that has room for it, or else in a corner.
 * @type {(spot: Box | undefined, width: number, height: number) => void}
 */
function placeCard(spot, width, height) {
  const [lastX, lastY] = [width - card.offsetWidth - MARGIN, height - card.offsetHeight - MARGIN];
  let [x, y] = [lastX - MARGIN, lastY - MARGIN];
  if (spot) {
    const [middleX, middleY] = [spot.x + spot.width / 2, spot.y + spot.height / 2];
    const [alongX, alongY] = [clamp(middleX - card.offsetWidth / 2, MARGIN, lastX), clamp(middleY - 40, MARGIN, lastY)];
    const found = [
      { side: "right", x: spot.x + spot.width + 18, y: alongY },
      { side: "below", x: alongX, y: spot.y + spot.height + 18 },
      { side: "left", x: spot.x - card.offsetWidth - 18, y: alongY },
      { side: "above", x: alongX, y: spot.y - card.offsetHeight - 18 },
    ].find((at) => at.x >= MARGIN && at.x <= lastX && at.y >= MARGIN && at.y <= lastY);
    if (found) {
      ({ x, y } = found);
      card.dataset.side = found.side;
      const pointer =
        x === alongX ? clamp(middleX - x, 22, card.offsetWidth - 22) : clamp(middleY - y, 22, card.offsetHeight - 22);
      card.style.setProperty("--pointer", `${pointer}px`);
    }
  }
  card.style.left = `${x}px`;
  card.style.top = `${y + stage.offsetTop}px`;
}

/** Uncovers the picture from after the step: for typing, a character at a time. */
function showResult() {
  const [shot, aim] = [currentShot(), target()];
  const result = shot.querySelector(".result");
  if (!result || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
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
addEventListener("hashchange", () => show(linkedPlace()));

const first = sizeOf(shots[0]);
player.style.setProperty("--shape", String(first.width / first.height));
player.style.setProperty("--steps", String(marks.length));
show(linkedPlace());
new ResizeObserver(arrange).observe(stage);
