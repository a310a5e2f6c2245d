// Gets a verdict for each comment: those in view first, in batches, one request at a time.
/* global youtube, VerdictCache, piecesOf, Batch, applyVerdicts, PIECE_COMMENTS, SLICE_MS */
/* exported Scorer */

// After this long without an answer, comments show as usual until one comes.
const PATIENCE_MS = 4000;
// A background tab is never told what is in view.
const VIEW_TIMEOUT_MS = 80;
// A visible tab is, but a busy one may take a while.
const VISIBLE_VIEW_TIMEOUT_MS = 1000;
const RESTART_MS = 300;

class Scorer {
  /** Whether the last request failed, or the present one is overdue. */
  serverIsAway = false;
  /** @type {Set<HTMLElement>} */
  #waiting = new Set();
  /** @type {Set<HTMLElement>} The waiting comments on or near the screen. */
  #inView = new Set();
  #cache = new VerdictCache();
  #state = /** @type {"idle" | "looking" | "asking" | "backing off"} */ ("idle");
  #timer = 0;
  #patience = 0;
  #page;

  // An observer, since asking for positions would force the browser to lay the page out.
  #viewObserver = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        const element = /** @type {HTMLElement} */ (target);
        if (isIntersecting && this.#waiting.has(element)) this.#inView.add(element);
        else this.#inView.delete(element);
      }
      if (this.#state === "looking") this.#next();
    },
    { rootMargin: "25%" },
  );

  /**
   * @param {object} page
   * @param {Map<HTMLElement, PageComment>} page.comments
   * @param {() => Settings | undefined} page.settings
   * @param {(elements?: HTMLElement[]) => void} page.redraw
   */
  constructor(page) {
    this.#page = page;
  }

  /** @param {Iterable<HTMLElement>} elements */
  request(elements) {
    for (const element of elements) {
      this.#waiting.add(element);
      this.#viewObserver.observe(element);
    }
    if (this.#state !== "idle" || !this.#waiting.size) return;
    this.#later("looking", document.hidden ? VIEW_TIMEOUT_MS : VISIBLE_VIEW_TIMEOUT_MS);
    // A few comments need no order, so the server can work on them while the browser lays them out.
    queueMicrotask(() => {
      const areFew = this.#waiting.size <= PIECE_COMMENTS && document.readyState !== "loading";
      if (areFew && this.#state === "looking") this.#next();
    });
  }

  /** Stop backing off, because the settings changed or the server is back. */
  retry() {
    if (this.#state !== "asking" && this.#waiting.size) this.#later("looking", VIEW_TIMEOUT_MS);
  }

  /**
   * @param {"looking" | "backing off"} state
   * @param {number} delayMs
   */
  #later(state, delayMs) {
    clearTimeout(this.#timer);
    this.#state = state;
    this.#timer = setTimeout(() => this.#next(), delayMs);
  }

  /** @param {HTMLElement} element */
  #stopWaiting(element) {
    this.#waiting.delete(element);
    this.#inView.delete(element);
    this.#viewObserver.unobserve(element);
  }

  async #next() {
    clearTimeout(this.#timer);
    for (const element of this.#waiting) if (!element.isConnected) this.#stopWaiting(element);
    const settings = this.#page.settings();
    if (!settings || settings.paused || !this.#waiting.size) {
      this.#state = "idle";
      // The next comments find out anew, and are not shown unchecked on old news.
      this.#setAway(false);
      return;
    }
    this.#state = "asking";
    const title = youtube.videoTitle();
    const batch = this.#takeBatch([settings.server, settings.sensitivity, title].join("\n"));
    const retryAt = batch.pieces.size ? await this.#ask(batch, settings) : 0;
    // The failure says nothing about settings that have changed since.
    if (retryAt && settings === this.#page.settings()) this.#later("backing off", retryAt - Date.now());
    else this.#later("looking", 0);
  }

  /**
   * Answer what the cache can, and return the next pieces to send.
   * @param {string} circumstances All but the texts that a verdict depends on.
   */
  #takeBatch(circumstances) {
    const deadline = performance.now() + SLICE_MS;
    const batch = new Batch();
    /** @type {Map<Element, Map<PageComment, Piece>>} */
    const threads = new Map();
    const answered = [];
    for (const element of this.#inView.size ? this.#inView : this.#waiting) {
      if (batch.isFull || performance.now() > deadline) break;
      this.#stopWaiting(element);
      const comment = this.#page.comments.get(element);
      if (!comment?.text) continue;
      if (!threads.has(comment.thread)) threads.set(comment.thread, this.#cut(comment.thread));
      const piece = threads.get(comment.thread)?.get(comment);
      if (!piece) continue;

      const members = piece.comments.slice(piece.context).map(({ element }) => element);
      for (const member of members) this.#stopWaiting(member);
      const key = JSON.stringify([circumstances, piece.parents, piece.comments.map(({ text }) => text)]);
      const verdicts = this.#cache.get(key);
      if (verdicts) {
        applyVerdicts(piece, verdicts);
        answered.push(...members);
      } else batch.add(key, piece);
    }
    this.#page.redraw(answered);
    return batch;
  }

  /** @param {Element} thread */
  #cut(thread) {
    const comments = [...youtube.commentsIn(thread)].flatMap(
      (element) => this.#page.comments.get(element) ?? [],
    );
    return comments.length ? piecesOf(comments) : new Map();
  }

  /**
   * @param {Batch} batch
   * @param {Settings} settings
   * @returns {Promise<number>} When to try again, or 0 after an answer.
   */
  async #ask(batch, { sensitivity }) {
    this.#patience ||= setTimeout(() => this.#setAway(true), PATIENCE_MS);
    /** @type {{results: Verdict[]} | Failure | undefined} */
    let answer;
    try {
      answer = await chrome.runtime.sendMessage({
        type: "score",
        texts: batch.texts,
        sensitivity,
      });
    } catch {
      // The service worker was stopped in mid-request. The next message starts it again.
    }

    if (answer && "results" in answer) {
      batch.receive(answer.results, this.#cache);
      this.#page.redraw(batch.elements);
      this.#setAway(false);
      return 0;
    }
    this.request(batch.elements);
    if (answer) this.#setAway(true);
    return answer?.retryAt ?? Date.now() + RESTART_MS;
  }

  /** @param {boolean} away */
  #setAway(away) {
    clearTimeout(this.#patience);
    this.#patience = 0;
    if (away === this.serverIsAway) return;
    this.serverIsAway = away;
    this.#page.redraw();
  }
}
