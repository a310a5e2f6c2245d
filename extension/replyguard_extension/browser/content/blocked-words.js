// Finds the viewer's own words and phrases, in any script and through disguises.
// The Python package's blocked_words.py does the same and gives the reasons. Both pass tests/blocked_words.json.
/* exported BlockedWords */

const BlockedWords = (() => {
  const LETTER = new Set("acx0mun");
  const WORD_LETTER = new Set("acx0m");
  const MARK = new Set("mn");
  const [GAP, WILDCARD] = ["gap", "wildcard"];
  const LONGEST_SHORT_WORD = 3;

  /** @typedef {{ endsWord: boolean, isNumber: boolean, isShort: boolean }} Entry */
  /** @typedef {{ step: string, children: Map<string, TrieNode>, entries: Entry[] }} TrieNode */

  /** @returns {TrieNode} */
  const newNode = (step = "") => ({ step, children: new Map(), entries: [] });

  class CommentText {
    /**
     * @param {Alphabet} alphabet
     * @param {string} text
     */
    constructor(alphabet, text) {
      const { letters, spans, shape, places } = alphabet.read(text);
      this.alphabet = alphabet;
      this.letters = letters;
      this.spans = spans;
      this.shape = shape;
      this.masks = places("mask");
      this.spacing = places("spacing");
      this.fillers = new Set([...this.spacing, ...places("filler")]);
      const [short, foreign] = [places("shortWord"), places("foreignWord")];
      this.readings = letters.map(({ written, unaccented, standsFor }, index) =>
        short.has(index) ? [written] : [written, unaccented, ...(foreign.has(index) ? [] : standsFor)],
      );
    }

    /** @param {number} index */
    isStretched(index) {
      const { written, shape } = this.letters[index];
      /** @param {number} offset */
      const repeats = (offset) => this.letters[index + offset]?.written === written;
      return repeats(-1) && (repeats(1) || repeats(-2)) && LETTER.has(shape) && shape !== "0";
    }

    /**
     * @param {Entry} entry
     * @param {number} start
     * @param {number} end
     */
    holds(entry, start, end) {
      const following = this.shape[end];
      if (MARK.has(following) || (entry.endsWord && WORD_LETTER.has(following))) return false;
      if (this.masks.has(end - 1)) return false;
      const spaced = entry.isShort && start + 1 < end && this.spacing.has(start + 1);
      if (spaced && (entry.isNumber || this.spacing.has(start - 1) || this.spacing.has(end))) return false;
      return entry.isNumber || !this.alphabet.isNumber(this.shape.slice(start, end));
    }
  }

  /** @param {Letters} entry */
  function stepsOf({ letters, shape, places }) {
    const [gaps, longWords] = [places("gap"), places("longWord")];
    const wildcards = [...shape].some((one) => LETTER.has(one)) ? places("wildcard") : new Set();
    /** @type {string[]} */
    const steps = [];
    letters.forEach((letter, index) => {
      if (wildcards.has(index)) steps.push(WILDCARD);
      else if (!gaps.has(index)) steps.push(longWords.has(index) ? letter.unaccented : letter.written);
      else if (steps.length && steps.at(-1) !== GAP) steps.push(GAP);
    });
    return steps.at(-1) === GAP ? steps.slice(0, -1) : steps;
  }

  /**
   * @param {Map<TrieNode, number>} reached
   * @param {TrieNode | undefined} node
   * @param {number} start
   */
  function enter(reached, node, start) {
    if (!node) return;
    if (!reached.has(node)) reached.set(node, start);
    enter(reached, node.children.get(GAP), start);
    enter(reached, node.children.get(WILDCARD), start);
  }

  /** @param {Span[]} spans */
  function merged(spans) {
    /** @type {Span[]} */
    const result = [];
    for (const [start, end] of spans.sort((one, other) => one[0] - other[0])) {
      const last = result.at(-1);
      if (last && start < last[1]) last[1] = Math.max(end, last[1]);
      else result.push([start, end]);
    }
    return result;
  }

  class Trie {
    wordStart = newNode();
    anywhere = newNode();

    /**
     * @param {Alphabet} alphabet
     * @param {string[]} entries
     */
    constructor(alphabet, entries) {
      for (const typed of entries) {
        const entry = alphabet.read(typed);
        const shape = entry.shape.trim();
        if (!shape || /^[ !?.,]*$/.test(typed)) continue;
        const steps = stepsOf(entry);
        let node = WORD_LETTER.has(shape[0]) || steps[0] === WILDCARD ? this.wordStart : this.anywhere;
        for (const step of steps) {
          const child = node.children.get(step) ?? newNode(step);
          node.children.set(step, child);
          node = child;
        }
        node.entries.push({
          endsWord: WORD_LETTER.has(shape.slice(-1)) || steps.at(-1) === WILDCARD,
          isNumber: alphabet.isNumber(shape),
          isShort: steps.length <= LONGEST_SHORT_WORD && !steps.includes(GAP),
        });
      }
    }

    /** @param {CommentText} comment */
    find(comment) {
      /** @type {Span[]} */
      const found = [];
      /** @type {Map<TrieNode, number>} */
      let reached = new Map();
      comment.readings.forEach((readings, index) => {
        if (this.anywhere.children.size) enter(reached, this.anywhere, index);
        if (!WORD_LETTER.has(comment.shape[index - 1])) enter(reached, this.wordStart, index);
        if (!reached.size) return;
        const before = reached;
        reached = new Map();
        const shape = comment.shape[index];
        const stretched = comment.isStretched(index);
        const loop = WORD_LETTER.has(shape) ? WILDCARD : LETTER.has(shape) ? null : GAP;
        for (const [node, start] of before) {
          const isMasked = comment.masks.has(index) && start < index;
          for (const reading of isMasked ? node.children.keys() : readings) {
            if (reading !== GAP && reading !== WILDCARD) enter(reached, node.children.get(reading), start);
          }
          if (node.step === loop || (stretched && readings.includes(node.step))) enter(reached, node, start);
        }
        for (const [node, start] of reached) {
          if (node.entries.some((entry) => comment.holds(entry, start, index + 1)))
            found.push([start, index + 1]);
        }
        if (!comment.fillers.has(index)) return;
        for (const [node, start] of before) {
          if (start < index && node.step !== WILDCARD && !reached.has(node)) reached.set(node, start);
        }
      });
      return found;
    }
  }

  return class {
    /**
     * @param {Alphabet} alphabet
     * @param {string[]} words
     * @param {string[]} allowed
     */
    constructor(alphabet, words, allowed = []) {
      this.alphabet = alphabet;
      this.blocked = new Trie(alphabet, words);
      this.allowed = new Trie(alphabet, allowed);
    }

    /**
     * The blocked words outside allowed phrases, as the text has them.
     * @param {string} text
     */
    find(text) {
      const comment = new CommentText(this.alphabet, text);
      const found = this.blocked.find(comment);
      if (!found.length) return [];
      const allowed = new Array(comment.shape.length).fill(0);
      for (const [start, end] of merged(this.allowed.find(comment))) allowed.fill(end, start, end);
      const blocked = found.filter(([start, end]) => allowed[start] < end);
      return merged(blocked.map(([start, end]) => [comment.spans[start][0], comment.spans[end - 1][1]])).map(
        (span) => text.slice(...span),
      );
    }
  };
})();
