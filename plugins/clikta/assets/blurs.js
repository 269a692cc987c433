// The blurs that are not saved yet. Each is drawn by dragging, and can be moved, resized and removed.

/** @typedef {{ x: number, y: number, width: number, height: number }} Area */

const SMALLEST = 6;
/** How far an arrow key moves a blur, in the picture's pixels. */
const NUDGE = 8;

/** @type {(canvas: HTMLElement) => {width: number, height: number}} */
const sizeOf = ({ dataset }) => ({ width: Number(dataset.width), height: Number(dataset.height) });
/** @type {(mark: HTMLElement) => Area} */
const areaOf = (mark) => JSON.parse(mark.dataset.area ?? "");
/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** Keeps it within its picture. @type {(canvas: HTMLElement, mark: HTMLElement, area: Area) => void} */
function put(canvas, mark, area) {
  const size = sizeOf(canvas);
  const [width, height] = [clamp(area.width, SMALLEST, size.width), clamp(area.height, SMALLEST, size.height)];
  const [x, y] = [clamp(area.x, 0, size.width - width), clamp(area.y, 0, size.height - height)];
  mark.dataset.area = JSON.stringify({ x, y, width, height });
  const [across, down] = [100 / size.width, 100 / size.height];
  mark.style.cssText = `left: ${x * across}%; top: ${y * down}%; width: ${width * across}%; height: ${height * down}%`;
  if (!mark.isConnected) canvas.append(mark);
  canvas.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {HTMLElement} canvas */
function newMark(canvas) {
  const mark = Object.assign(document.createElement("div"), { className: "blur", tabIndex: 0, role: "group" });
  mark.ariaLabel = "A blur. The arrow keys move it, and with Shift resize it";
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "×" });
  button.ariaLabel = "Remove this blur";
  mark.append(button, Object.assign(document.createElement("span"), { className: "corner" }));
  button.addEventListener("click", () => {
    mark.remove();
    canvas.dispatchEvent(new Event("input", { bubbles: true }));
  });
  mark.addEventListener("keydown", (event) => {
    if (/^(Delete|Backspace)$/.test(event.key)) return button.click();
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    put(canvas, mark, changed(areaOf(mark), event.shiftKey, way[0] * NUDGE, way[1] * NUDGE));
  });
  return mark;
}

/** @type {(area: Area, resizes: boolean, across: number, down: number) => Area} */
const changed = ({ x, y, width, height }, resizes, across, down) =>
  resizes ? { x, y, width: width + across, height: height + down } : { x: x + across, y: y + down, width, height };

for (const canvas of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".canvas"))) {
  canvas.addEventListener("pointerdown", (down) => {
    const target = /** @type {HTMLElement} */ (down.target);
    if (down.button !== 0 || target.matches("button")) return;
    const [box, size] = [canvas.getBoundingClientRect(), sizeOf(canvas)];
    const scale = size.width / box.width;
    /** @type {(event: PointerEvent) => number[]} */
    const pointOf = ({ x, y }) => [
      clamp((x - box.x) * scale, 0, size.width),
      clamp((y - box.y) * scale, 0, size.height),
    ];
    const held = /** @type {HTMLElement | null} */ (target.closest(".blur"));
    const [mark, start, [fromX, fromY]] = [held ?? newMark(canvas), held && areaOf(held), pointOf(down)];
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (move) => {
      const [x, y] = pointOf(move);
      const drawn = {
        x: Math.min(x, fromX),
        y: Math.min(y, fromY),
        width: Math.abs(x - fromX),
        height: Math.abs(y - fromY),
      };
      if (start) put(canvas, mark, changed(start, target.matches(".corner"), x - fromX, y - fromY));
      else if (Math.min(drawn.width, drawn.height) >= SMALLEST) put(canvas, mark, drawn);
    };
    canvas.onlostpointercapture = () => (canvas.onpointermove = null);
  });
}
