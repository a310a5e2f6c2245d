// Gets a verdict for each comment: those in view first, in batches, one request at a time.
/* global VerdictCache, SLICE_MS */
/* exported Scorer */

// Small enough that a comment which scrolls into view never waits long behind a batch.
const BATCH_TEXTS = 50;
const BATCH_CHARACTERS = 5000;
// After this long without an answer, comments show as usual until one comes.
const PATIENCE_MS = 4000;
// A background tab is never told what is in view.
const VIEW_TIMEOUT_MS = 80;
// A visible tab is, but a busy one may take a while.
const VISIBLE_VIEW_TIMEOUT_MS = 1000;
const RESTART_MS = 300;

class Scorer {
  /** Whether the last request failed, or the present one is overdue. */
  isAway = false;
  /** @type {Settings | undefined} Absent while no verdict is wanted. */
  #settings;
  #source = "";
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

  /** @param {Tracker} page */
  constructor(page) {
    this.#page = page;
  }

  /** @param {Settings | undefined} settings Nothing, to stop asking. */
  configure(settings) {
    // No texts: the model loads while the page does.
    if (settings && !this.#settings) chrome.runtime.sendMessage({ type: "score", texts: [] }).catch(() => {});
    this.#settings = settings;
    const source = settings ? `${settings.server} ${settings.sensitivity}` : this.#source;
    if (source !== this.#source) {
      this.#source = source;
      for (const comment of this.#page.comments.values()) this.request(comment);
    }
    this.retry();
  }

  /**
   * A known text gets its verdict at once, so that an outage uncovers nothing. Others wait for `start`.
   * @param {PageComment} comment
   */
  request(comment) {
    if (this.#recall(comment)) return;
    this.#waiting.add(comment.element);
    this.#viewObserver.observe(comment.element);
  }

  start() {
    if (this.#state !== "idle" || !this.#waiting.size) return;
    this.#later("looking", document.hidden ? VIEW_TIMEOUT_MS : VISIBLE_VIEW_TIMEOUT_MS);
    // A few comments need no order, so they can be scored while the browser lays them out.
    queueMicrotask(() => {
      const areFew = this.#waiting.size <= BATCH_TEXTS && document.readyState !== "loading";
      if ((areFew || this.#inView.size) && this.#state === "looking") this.#next();
    });
  }

  /** Stop backing off, because the settings changed or the server is back. */
  retry() {
    if (this.#state === "backing off") this.#later("looking", VIEW_TIMEOUT_MS);
  }

  /**
   * A verdict from earlier settings stands until a new one comes.
   * @param {PageComment} comment
   * @returns {boolean} Whether there is nothing left to ask.
   */
  #recall(comment) {
    const cached = this.#cache.get(comment.text);
    if (cached) comment.verdict = cached.verdict;
    return !comment.text || cached?.source === this.#source;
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
    const settings = this.#settings;
    if (!settings || !this.#waiting.size) {
      this.#state = "idle";
      // The next comments find out anew, and are not shown unchecked on old news.
      this.#setAway(false);
      return;
    }
    this.#state = "asking";
    const batch = this.#takeBatch();
    const retryAt = batch.length ? await this.#ask(batch, settings) : 0;
    // The failure says nothing about settings that have changed since.
    if (retryAt && settings === this.#settings) this.#later("backing off", retryAt - Date.now());
    else this.#later("looking", 0);
  }

  /** The next comments to send. Copies of a text that was answered while they waited need no sending. */
  #takeBatch() {
    const deadline = performance.now() + SLICE_MS;
    const batch = [];
    const answered = [];
    let characters = 0;
    for (const element of this.#inView.size ? this.#inView : this.#waiting) {
      if (batch.length >= BATCH_TEXTS || characters >= BATCH_CHARACTERS || performance.now() > deadline)
        break;
      this.#stopWaiting(element);
      const comment = this.#page.comments.get(element);
      if (!comment || this.#recall(comment)) answered.push(element);
      else {
        batch.push(comment);
        characters += comment.text.length;
      }
    }
    this.#page.redraw(answered);
    return batch;
  }

  /**
   * @param {PageComment[]} batch
   * @param {Settings} settings
   * @returns {Promise<number>} When to try again, or 0 after an answer.
   */
  async #ask(batch, { sensitivity }) {
    this.#patience ||= setTimeout(() => this.#setAway(true), PATIENCE_MS);
    const source = this.#source;
    const texts = [...new Set(batch.map(({ text }) => text))];
    /** @type {ScoreAnswer | undefined} */
    let answer;
    try {
      answer = await chrome.runtime.sendMessage({ type: "score", texts, sensitivity });
    } catch {
      // The service worker was stopped in mid-request. The next message starts it again.
    }

    if (answer && "results" in answer) {
      answer.results.forEach((verdict, place) => this.#cache.set(texts[place], { verdict, source }));
      // A comment that was replaced in the meantime is no longer on the page, so its verdict reaches nothing.
      for (const comment of batch) this.#recall(comment);
      this.#page.redraw(batch.map(({ element }) => element));
      this.#setAway(false);
      return 0;
    }
    for (const comment of batch) this.request(comment);
    if (answer) this.#setAway(true);
    return answer?.retryAt ?? Date.now() + RESTART_MS;
  }

  /** @param {boolean} isAway */
  #setAway(isAway) {
    clearTimeout(this.#patience);
    this.#patience = 0;
    if (isAway === this.isAway) return;
    this.isAway = isAway;
    this.#page.redraw();
  }
}
