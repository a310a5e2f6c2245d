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
// From the weaker to the stronger.
const CONCEALING = ["blur", "hide"];
const MOST_QUOTES = 5;
const LONGEST_QUOTE = 80;

class Policy {
  /**
   * @param {Settings} settings
   * @param {Alphabet} alphabet
   */
  constructor(settings, alphabet) {
    this.settings = settings;
    this.trusted = trustedHandles(settings.trustedAuthors);
    const words = linesOf(settings.blockedWords);
    this.blocked = words.length ? new BlockedWords(alphabet, words, linesOf(settings.allowedPhrases)) : null;
    this.conceals = /** @type {Category[]} */ (Object.keys(CATEGORIES)).some(
      (category) => isConcealing(settings[category]) && (category !== "blocked" || this.blocked),
    );
  }

  /**
   * @param {PageComment} comment
   * @param {boolean} serverIsAway
   * @returns {Decision}
   */
  decide(comment, serverIsAway) {
    const { verdict, text } = comment;
    if (this.settings.paused) return {};
    if (this.trusted.has(handleOf(comment.author))) return { state: "clean", topic: verdict?.topic };

    const word = this.settings.blocked !== "off" && this.blocked?.find(text)[0];
    if (word && !this.#topicMayConcealMore(verdict, serverIsAway)) {
      return this.#abuse(comment, "blocked", "It has a word that you blocked", [word]);
    }

    if (!text) return unchecked("Replyguard found no text here that it can read.");
    if (!verdict && serverIsAway)
      return unchecked("The server is not answering. The Replyguard icon says why.");
    if (!verdict) return this.conceals ? { view: "waiting" } : {};

    const { topic } = verdict;
    if (verdict.unchecked) return { ...unchecked(whyUnchecked(verdict.unchecked)), topic };
    if (verdict.abusive) return this.#abuse(comment, topic, whyAbusive(verdict), drivingWords(verdict));
    return { state: "clean", topic };
  }

  /**
   * A blocked word never shows more of a comment than its topic would.
   * @param {Verdict | undefined} verdict
   * @param {boolean} serverIsAway
   */
  #topicMayConcealMore(verdict, serverIsAway) {
    /** @param {string} category */
    const strength = (category) => CONCEALING.indexOf(this.settings[/** @type {Category} */ (category)]);
    if (verdict) return verdict.abusive && strength(verdict.topic) > strength("blocked");
    return !serverIsAway && Object.keys(CATEGORIES).some((topic) => strength(topic) > strength("blocked"));
  }

  /**
   * @param {PageComment} comment
   * @param {Category} category
   * @param {string} reason
   * @param {string[]} words
   * @returns {Decision}
   */
  #abuse(comment, category, reason, words) {
    const topic = comment.verdict?.topic ?? "other";
    const mode = this.settings[category];
    if (mode === "off") return { state: "abusive", topic };

    const view = isConcealing(mode) && comment.revealed ? "revealed" : mode;
    const label = category === "blocked" ? "Blocked word" : `Abusive · ${CATEGORIES[category]}`;
    // Someone who chose not to see abuse should not meet it in a tooltip.
    const quotes = isConcealing(view) ? "" : words.map((word) => `“${word}”`).join(", ");
    const why = quotes ? `${reason}: ${quotes}` : `${reason}.`;
    return { state: "abusive", topic, category, view, label, why };
  }
}

/** @param {string | undefined} mode */
function isConcealing(mode) {
  return CONCEALING.includes(mode ?? "");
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
    : "The server could not score it.";
}

/** @param {Verdict} verdict */
function whyAbusive({ kinds }) {
  const names = kinds.map((kind) => KIND_NAMES[kind] ?? kind);
  return `Reads as ${names.join(" and ") || "abuse"}`;
}

/** @param {Verdict} verdict */
function drivingWords({ words }) {
  const quotes = words.map((word) => {
    const points = [...word];
    return points.length > LONGEST_QUOTE ? `${points.slice(0, LONGEST_QUOTE).join("")}…` : word;
  });
  return [...new Set(quotes)].slice(0, MOST_QUOTES);
}
