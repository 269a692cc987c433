// Compares two pictures of the same area.

/**
 * The share of pixels in which some colour channel differs by more than 32 of 255. `page` does the decoding.
 * Pictures of different sizes differ everywhere.
 */
export function differenceOf(page, ...urls) {
  return page.evaluate(async (urls) => {
    const pixelsOf = async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      return pen.getImageData(0, 0, image.width, image.height);
    };
    const [one, other] = await Promise.all(urls.map(pixelsOf));
    if (one.width !== other.width || one.height !== other.height) return 1;
    const [ours, theirs] = [one.data, other.data];
    const differs = (at) => Math.abs(ours[at] - theirs[at]) > 32;
    let count = 0;
    for (let at = 0; at < ours.length; at += 4) count += differs(at) || differs(at + 1) || differs(at + 2);
    return count / (one.width * one.height);
  }, urls);
}
