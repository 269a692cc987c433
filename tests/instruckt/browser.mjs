// A person at the widget.

import { readFileSync } from "node:fs";

import { until } from "../support/backlot.mjs";
import { dataUrl } from "./support.mjs";

/** The shop's page, with the widget's script tag if there is a route. */
export function shopPage(route) {
  const page = readFileSync(new URL("pages/shop.html", import.meta.url), "utf8");
  return page.replace("<!-- widget -->", route ? `<script src="${route.url}/widget.js"></script>` : "");
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const markers = (page) => page.locator("backlot-notes button.pin:visible");

/** In the page: whether React has taken over an element that a server drew. */
export const isHydrated = (element) => Object.keys(element).some((key) => key.startsWith("__reactFiber$"));

/** Clicks where an element is, even if it is disabled. */
export async function clickOn(page, locator) {
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
}

/** Fills in the open composer, and sends the note. */
export async function write(page, comment) {
  await page.getByRole("dialog", { name: "New note" }).waitFor();
  await page.keyboard.type(comment);
  await page.keyboard.press("Enter");
}

export async function pin(page, locator, comment) {
  await button(page, "Annotate").click();
  await clickOn(page, locator);
  await write(page, comment);
}

/** The share of a picture's pixels that have a colour. */
export function shareOf(page, { bytes, mimeType }, colour) {
  const count = async ([url, wanted]) => {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    let same = 0;
    for (let at = 0; at < data.length; at += 4)
      same += wanted.every((value, part) => Math.abs(data[at + part] - value) < 6);
    return same / (image.width * image.height);
  };
  return page.evaluate(count, [dataUrl(bytes, mimeType), colour]);
}

/** Waits for the only marker to stand at an element's top right corner. */
export function markerStandsAt(page, locator) {
  return until(async () => {
    const [pins, box] = [
      await markers(page).evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON())),
      await locator.boundingBox(),
    ];
    return pins.length === 1 && Math.abs(pins[0].x - box.x - box.width) < 14 && Math.abs(pins[0].bottom - box.y) < 14;
  });
}
