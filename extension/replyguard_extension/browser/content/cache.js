/* exported VerdictCache */

// Roughly in characters: a few thousand comments, in one or two megabytes.
const CACHE_SIZE = 600_000;
const SIZE_OF_VERDICT = 100;

/** Verdicts by the texts that were sent, since an id can be missing and its text can change. */
class VerdictCache {
  /** @type {Map<string, Verdict[]>} The least recently used comes first. */
  #entries = new Map();
  #size = 0;

  /** @param {string} key */
  get(key) {
    const verdicts = this.#entries.get(key);
    if (verdicts) this.set(key, verdicts);
    return verdicts;
  }

  /**
   * @param {string} key
   * @param {Verdict[]} verdicts
   */
  set(key, verdicts) {
    this.#delete(key);
    this.#entries.set(key, verdicts);
    this.#size += key.length + verdicts.length * SIZE_OF_VERDICT;
    for (const oldest of this.#entries.keys()) {
      if (this.#size <= CACHE_SIZE) break;
      this.#delete(oldest);
    }
  }

  /** @param {string} key */
  #delete(key) {
    const verdicts = this.#entries.get(key);
    if (verdicts) this.#size -= key.length + verdicts.length * SIZE_OF_VERDICT;
    this.#entries.delete(key);
  }
}
