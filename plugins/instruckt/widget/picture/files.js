// Fetches the files that a copy names, because an SVG image loads nothing itself.

const PATIENCE = 3000;
const CSS_URL = /url\("(?!data:|#)(.*?)"\)/g;

export class Files {
  /** @type {Map<string, Promise<any>>} */
  requests = new Map();
  /** @type {Promise<unknown>[]} */
  jobs = [];

  /**
   * Only XMLHttpRequest gives a document under a policy of Trusted Types.
   * @param {string} url
   * @param {"blob" | "document" | "text"} responseType
   * @returns {Promise<any>} Null if the file cannot be had. The picture then does without it.
   */
  load(url, responseType) {
    const key = `${responseType} ${url}`;
    const send = () =>
      new Promise((resolve) => {
        const request = Object.assign(new XMLHttpRequest(), { responseType, timeout: PATIENCE });
        request.onloadend = () => resolve(request.status === 200 ? request.response : null);
        request.open("GET", url);
        request.send();
      }).catch(() => null);
    if (!this.requests.has(key)) this.requests.set(key, send());
    return /** @type {Promise<any>} */ (this.requests.get(key));
  }

  /**
   * @param {string} address
   * @param {string} base
   * @returns {Promise<string>} A `data:` URL, which is empty if the file cannot be had.
   */
  async dataUrl(address, base) {
    if (address.startsWith("data:")) return address;
    const url = URL.canParse(address, base) && new URL(address, base);
    const blob = url && (await this.load(url.href.split("#")[0], "blob"));
    if (!blob) return "data:,";
    const reader = new FileReader();
    reader.readAsDataURL(blob);
    await new Promise((resolve) => (reader.onloadend = resolve));
    return `${reader.result}${url.hash}`;
  }

  /**
   * Replaces each `url()` in some CSS with the file itself.
   * @param {string} css
   * @param {string} base
   */
  async embed(css, base) {
    const urls = await Promise.all(Array.from(css.matchAll(CSS_URL), ([, address]) => this.dataUrl(address, base)));
    return css.replace(CSS_URL, () => `url("${urls.shift()}")`);
  }

  /** @param {Promise<unknown>} job Work that ends before the copy is written out. */
  later(job) {
    this.jobs.push(job);
  }

  /** A job may start others. */
  async settled() {
    while (this.jobs.length) await Promise.allSettled(this.jobs.splice(0));
  }
}
