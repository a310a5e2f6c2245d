/* exported VerdictCache */

// Roughly in characters: a few thousand comments, in one or two megabytes.
const CACHE_SIZE = 600_000;
const SIZE_OF_VERDICT = 100;

/**
 * @typedef {object} CachedVerdict
 * @property {Verdict} verdict
 * @property {string} source The server and the sensitivity that gave it.
 */

/** Verdicts by text, since an id can be missing and its text can change. */
class VerdictCache {
  /** @type {Map<string, CachedVerdict>} The least recently used comes first. */
  #entries = new Map();
  #size = 0;

  /** @param {string} text */
  get(text) {
    const entry = this.#entries.get(text);
    if (entry) this.set(text, entry);
    return entry;
  }

  /**
   * @param {string} text
   * @param {CachedVerdict} entry
   */
  set(text, entry) {
    this.#delete(text);
    this.#entries.set(text, entry);
    this.#size += text.length + SIZE_OF_VERDICT;
    while (this.#size > CACHE_SIZE) {
      const [oldest] = this.#entries.keys();
      this.#delete(oldest);
    }
  }

  /** @param {string} text */
  #delete(text) {
    if (this.#entries.delete(text)) this.#size -= text.length + SIZE_OF_VERDICT;
  }
}
