// What to show for a comment, given its verdict and the viewer's settings. It knows nothing of the page.
/* global CATEGORIES, linesOf, handleOf, trustedHandles, BlockedWords */
/* exported Policy, isConcealing */

/** @type {Record<string, string>} */
const KIND_NAMES = {
  insult: "an insult",
  identity_attack: "an attack on identity",
  sexual: "sexual abuse",
  threat: "a threat",
};
const STRENGTH = { off: 0, highlight: 1, blur: 2, hide: 3 };
/** @type {Category[]} Those that take a verdict to tell. */
const SCORED = ["politics", "religion", "other", "spam"];
const MOST_QUOTES = 5;
const LONGEST_QUOTE = 80;

/**
 * @typedef {object} Finding One reason to mark a comment.
 * @property {Category} category
 * @property {string} label
 * @property {string} reason
 * @property {string[]} words
 */

class Policy {
  /**
   * @param {Settings} settings
   * @param {Alphabet} [alphabet] Without it, no word is blocked.
   */
  constructor(settings, alphabet) {
    this.settings = settings;
    this.trusted = trustedHandles(settings.trustedAuthors);
    const words = this.#strength("blocked") ? linesOf(settings.blockedWords) : [];
    this.blocked =
      alphabet && words.length ? new BlockedWords(alphabet, words, linesOf(settings.allowedPhrases)) : null;
    /** The most that a verdict can do to a comment. At 0, none is needed. */
    this.verdictStrength = Math.max(...SCORED.map((category) => this.#strength(category)));
    const strongest = Math.max(this.verdictStrength, this.blocked ? this.#strength("blocked") : 0);
    this.isOn = strongest > STRENGTH.off;
    this.conceals = strongest > STRENGTH.highlight;
  }

  /**
   * @param {PageComment} comment
   * @param {boolean} scorerIsAway
   * @returns {Decision}
   */
  decide(comment, scorerIsAway) {
    const { verdict, text, decision: before } = comment;
    if (!this.isOn) return {};
    if (this.trusted.has(handleOf(comment.author))) return { state: "clean", topic: verdict?.topic };

    const [finding] = this.#findings(comment);
    const isAwaited = Boolean(text && !verdict && this.verdictStrength);
    const strength = Math.max(finding ? this.#strength(finding.category) : 0, STRENGTH.highlight);
    // A comment that has been on show may be being read, so it never goes blank again.
    const mayWait = !scorerIsAway && (!before || before.view === "waiting");
    if (isAwaited && mayWait && this.verdictStrength > strength) return { view: "waiting", isAwaited };
    if (finding) return this.#mark(comment, finding);
    if (!this.verdictStrength) return {};

    // A Super Chat needs no message, but a comment without text has a picture.
    if (!text)
      return comment.isChat ? { state: "clean" } : unchecked("It has no text that Replyguard can read.");
    if (!verdict) {
      const isLate = scorerIsAway || before?.state === "unchecked";
      return isLate ? unchecked("No answer has come yet. The Replyguard icon says why.") : { isAwaited };
    }
    const { topic } = verdict;
    return verdict.unchecked
      ? { ...unchecked(whyUnchecked(verdict.unchecked)), topic }
      : { state: "clean", topic };
  }

  /** @param {Category} category */
  #strength(category) {
    return this.settings.paused ? 0 : STRENGTH[this.settings[category]];
  }

  /**
   * The one with the strongest choice comes first, so that no finding shows what another would conceal.
   * @param {PageComment} comment
   */
  #findings({ text, verdict }) {
    /** @type {Finding[]} */
    const findings = [];
    const words = this.blocked?.find(text) ?? [];
    if (words.length) {
      findings.push({
        category: "blocked",
        label: "Blocked word",
        reason: "It has a word that you blocked",
        words,
      });
    }
    if (verdict?.abusive) {
      const { topic, kinds, words } = verdict;
      const reason = `Reads as ${kinds.map((kind) => KIND_NAMES[kind] ?? kind).join(" and ") || "abuse"}`;
      findings.push({ category: topic, label: `Abusive · ${CATEGORIES[topic]}`, reason, words });
    }
    if (verdict?.spam)
      findings.push({ category: "spam", label: "Spam", reason: "Reads as spam or a scam", words: [] });
    return findings.sort((one, other) => this.#strength(other.category) - this.#strength(one.category));
  }

  /**
   * @param {PageComment} comment
   * @param {Finding} finding
   * @returns {Decision}
   */
  #mark({ verdict, revealed }, { category, label, reason, words }) {
    const state = category === "spam" && !verdict?.abusive ? "spam" : "abusive";
    const topic = verdict?.topic ?? "other";
    const mode = this.settings[category];
    if (mode === "off") return { state, topic };

    const view = isConcealing(mode) && revealed ? "revealed" : mode;
    // Someone who chose not to see abuse should not meet it in a tooltip.
    const why = words.length && !isConcealing(view) ? `${reason}: ${quoted(words)}` : `${reason}.`;
    return { state, topic, category, view, label, why };
  }
}

/** @param {Decision["view"]} view */
function isConcealing(view) {
  return view === "blur" || view === "hide";
}

/**
 * @param {string} why
 * @returns {Decision}
 */
function unchecked(why) {
  return { state: "unchecked", view: "unchecked", label: "Not checked", why };
}

/** @param {string} reason */
function whyUnchecked(reason) {
  return reason.startsWith("language")
    ? "Replyguard does not read this language."
    : "It could not be scored.";
}

/** @param {string[]} words */
function quoted(words) {
  const quotes = words.map((word) => {
    const points = [...word];
    return points.length > LONGEST_QUOTE ? `“${points.slice(0, LONGEST_QUOTE).join("")}…”` : `“${word}”`;
  });
  return [...new Set(quotes)].slice(0, MOST_QUOTES).join(", ");
}
