// Follows the comments on the page, through loading, sorting, navigation, reuse and translation.
/* global youtube, marks */
/* exported Tracker, SLICE_MS */

// Work is done in slices, so that a page of thousands of comments never stutters.
const SLICE_MS = 8;
// Drawing a mark is quick, but the browser then has to lay it out.
const MARKS_PER_SLICE = 40;

class Tracker {
  /** @type {Map<HTMLElement, PageComment>} */
  comments = new Map();
  /** @type {Set<HTMLElement>} */
  #unread = new Set();
  /** @type {Set<HTMLElement>} */
  #undrawn = new Set();
  #hasRemovals = false;
  #timer = 0;
  // On the whole document, because YouTube rebuilds the comment section itself.
  #observer = new MutationObserver((records) => this.#notice(records));
  #listener;

  /**
   * @param {object} listener
   * @param {() => boolean} listener.conceals Whether a comment must stay unseen until it is read.
   * @param {(comment: PageComment) => void} listener.found Told of each new text before it is drawn.
   * @param {(comment: PageComment) => Decision} listener.decide
   * @param {() => void} listener.settled Told once all is read.
   */
  constructor(listener) {
    this.#listener = listener;
    this.#observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["href", "alt", "id"],
    });
  }

  /** @param {Iterable<HTMLElement>} elements */
  redraw(elements = this.comments.keys()) {
    for (const element of elements) this.#undrawn.add(element);
    this.#work();
  }

  /** Leave the page as YouTube made it. */
  stop() {
    this.#observer.disconnect();
    clearTimeout(this.#timer);
    for (const element of [...this.comments.keys(), ...this.#unread]) marks.show(element, {});
    this.comments.clear();
    this.#unread.clear();
  }

  /**
   * This runs before the browser paints, which is what keeps abuse from flashing up.
   * @param {MutationRecord[]} records
   */
  #notice(records) {
    const foreign = records.filter((record) => !marks.isOurs(record));
    if (!foreign.length) return;
    for (const { target, addedNodes, removedNodes } of foreign) {
      const parent = target instanceof Element ? target : target.parentElement;
      const comment = parent && youtube.commentAround(parent);
      if (comment) {
        this.#unread.add(comment);
        continue;
      }
      for (const node of addedNodes) {
        if (node instanceof Element) for (const added of youtube.commentsIn(node)) this.#unread.add(added);
      }
      for (const node of removedNodes) this.#hasRemovals ||= node instanceof Element;
    }
    this.#work();
    if (this.#listener.conceals()) this.#unread.forEach(marks.veil);
  }

  #work() {
    clearTimeout(this.#timer);
    const deadline = performance.now() + SLICE_MS;
    if (this.#hasRemovals) this.#forgetRemoved();
    let drawn = 0;
    for (const element of this.#unread) {
      if (performance.now() > deadline || drawn >= MARKS_PER_SLICE) break;
      this.#unread.delete(element);
      this.#read(element);
      drawn += this.#draw(element);
    }
    for (const element of this.#undrawn) {
      if (performance.now() > deadline || drawn >= MARKS_PER_SLICE) break;
      drawn += this.#draw(element);
    }
    if (this.#unread.size || this.#undrawn.size) this.#timer = setTimeout(() => this.#work());
    if (!this.#unread.size) this.#listener.settled();
  }

  #forgetRemoved() {
    this.#hasRemovals = false;
    for (const element of this.comments.keys()) if (!element.isConnected) this.comments.delete(element);
  }

  /** @param {HTMLElement} element */
  #read(element) {
    if (!element.isConnected) return;
    const known = this.comments.get(element);
    const comment = youtube.read(element);
    const hasSameText = known?.text === comment.text;
    // Translating a revealed comment does not conceal it again. Reusing its element does.
    const isSame = known?.id === comment.id && known.author === comment.author;
    comment.revealed = isSame && (hasSameText || comment.id !== null) && known.revealed;
    if (hasSameText) Object.assign(known, comment);
    else {
      this.comments.set(element, comment);
      this.#listener.found(comment);
    }
  }

  /**
   * @param {HTMLElement} element
   * @returns {number} 1 if that put up, changed or took down a mark.
   */
  #draw(element) {
    this.#undrawn.delete(element);
    const comment = this.comments.get(element);
    if (!comment || this.#unread.has(element)) return 0;
    const { label, view } = comment.decision ?? {};
    comment.decision = this.#listener.decide(comment);
    marks.show(element, comment.decision, comment.isChat);
    return Number(Boolean(label ?? comment.decision.label) && view !== comment.decision.view);
  }
}
