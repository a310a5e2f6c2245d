// Reads a text as letters, each with the plain letters that it may stand for.
// The Python package's letters.py does the same, and explains letters.json.
/* exported Alphabet, loadAlphabet */

const MOST_CACHED_CLUSTERS = 20_000;

async function loadAlphabet() {
  return new Alphabet(await (await fetch(chrome.runtime.getURL("letters.json"))).json());
}

class Alphabet {
  /** @type {Map<string, Letter[]>} */
  #folded = new Map();

  /** @param {LetterTable} table */
  constructor(table) {
    this.cluster = new RegExp(table.cluster, "gu");
    this.ignored = new RegExp(table.ignored, "gu");
    this.same = table.same;
    this.standIns = Object.entries(table.standIns);
    this.shapes = table.shapes.map(([shape, pattern]) => ({ shape, pattern: new RegExp(pattern, "u") }));
    this.patterns = Object.fromEntries(
      Object.entries(table.patterns).map(([name, pattern]) => [name, new RegExp(pattern, "g")]),
    );
  }

  /**
   * @param {string} text
   * @returns {Letters}
   */
  read(text) {
    /** @type {Letter[]} */
    const letters = [];
    /** @type {Span[]} */
    const spans = [];
    for (const { 0: cluster, index } of text.matchAll(this.cluster)) {
      if (this.#folded.size > MOST_CACHED_CLUSTERS) this.#folded.clear();
      const folded = this.#folded.get(cluster) ?? this.#fold(cluster);
      this.#folded.set(cluster, folded);
      for (const letter of folded) {
        letters.push(letter);
        spans.push([index, index + cluster.length]);
      }
    }
    const shape = letters.map((letter) => letter.shape).join("");
    /** @param {string} pattern */
    const places = (pattern) => {
      const covered = new Set();
      for (const { 0: match, index } of shape.matchAll(this.patterns[pattern])) {
        for (let offset = 0; offset < match.length; offset++) covered.add(index + offset);
      }
      return covered;
    };
    return { letters, spans, shape, places };
  }

  /** @param {string} shape */
  isNumber(shape) {
    return shape.search(this.patterns.number) === 0;
  }

  /**
   * @param {string} cluster
   * @returns {Letter[]}
   */
  #fold(cluster) {
    if (/^\p{Regional_Indicator}{2}/u.test(cluster)) {
      return [{ written: cluster, unaccented: cluster, standsFor: [], shape: "$" }];
    }
    const usual = [...cluster.toLowerCase()].map((character) => this.same[character] ?? character).join("");
    const plain = [...usual.normalize("NFKC").toLowerCase().replace(this.ignored, "")];
    const typed = [...cluster];
    return (plain.length <= typed.length + 3 ? plain : typed).map((written) => {
      const unaccented = written
        .normalize("NFD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize("NFC");
      const standsFor = this.standIns.filter(([, all]) => all.includes(unaccented)).map(([letter]) => letter);
      const shape = this.shapes.find(({ pattern }) => pattern.test(written))?.shape ?? "$";
      return { written, unaccented, standsFor, shape };
    });
  }
}
