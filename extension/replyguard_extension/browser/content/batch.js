/* global PIECE_COMMENTS */
/* exported Batch, applyVerdicts */

// Small enough that a comment which scrolls into view never waits long behind a batch.
const BATCH_CHARACTERS = 5000;

/** The pieces of threads that go in one request. */
class Batch {
  /** @type {Map<string, Piece[]>} By cache key. Copies of a piece are sent once. */
  pieces = new Map();
  #comments = 0;
  #characters = 0;

  get isFull() {
    return this.#comments >= PIECE_COMMENTS || this.#characters >= BATCH_CHARACTERS;
  }

  get elements() {
    return [...this.pieces.values()].flat().flatMap(({ comments }) => comments.map(({ element }) => element));
  }

  /**
   * @param {string} key
   * @param {Piece} piece
   */
  add(key, piece) {
    const copies = this.pieces.get(key) ?? [];
    this.pieces.set(key, [...copies, piece]);
    if (copies.length) return;
    this.#comments += piece.comments.length;
    this.#characters += piece.characters;
  }

  get texts() {
    return [...this.pieces.values()].flatMap(([{ comments }]) => comments.map(({ text }) => text));
  }

  /**
   * Hand the server's verdicts to the comments and to the cache.
   * @param {Verdict[]} results
   * @param {VerdictCache} cache
   */
  receive(results, cache) {
    for (const [key, copies] of this.pieces) {
      const verdicts = results.splice(0, copies[0].comments.length);
      cache.set(key, verdicts);
      for (const piece of copies) applyVerdicts(piece, verdicts);
    }
  }
}

/**
 * A comment that was replaced in the meantime is no longer on the page, so its verdict reaches nothing.
 * @param {Piece} piece
 * @param {Verdict[]} verdicts
 */
function applyVerdicts({ comments, context }, verdicts) {
  for (let place = context; place < comments.length; place++) comments[place].verdict = verdicts[place];
}
