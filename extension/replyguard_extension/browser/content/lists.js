// Reads the viewer's trusted authors and blocked words, as people type them.
/* exported plain, handleOf, blockedWordsPattern */

// A letter of a script that puts spaces between words. In the others, a blocked word matches anywhere.
const WORD_LETTER = String.raw`[[\p{L}\p{M}\p{N}]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Thai}\uFE0F]]`;

/** @param {string} text */
function plain(text) {
  return text.normalize("NFKC").replaceAll("’", "'");
}

/**
 * "@Name", "name" and a pasted channel address all name the same author.
 * @param {string} author
 */
function handleOf(author) {
  const handle = author.replace(/^.*@|[/?].*$/g, "");
  return new URLSearchParams(`handle=${handle}`).get("handle")?.toLowerCase() ?? "";
}

/** @param {string} list Words and phrases, apart by commas or lines. */
function blockedWordsPattern(list) {
  const startsWord = new RegExp(`^${WORD_LETTER}`, "v");
  const endsWord = new RegExp(`${WORD_LETTER}$`, "v");
  const words = plain(list)
    .split(/[\n,]/)
    .map((word) => word.trim())
    .filter(Boolean);
  // One alternative for each way of starting and ending, since the letter class is costly to repeat.
  const groups = Map.groupBy(words, (word) => `${startsWord.test(word)} ${endsWord.test(word)}`);
  const alternatives = [...groups.values()].map((group) => {
    const before = startsWord.test(group[0]) ? `(?<!${WORD_LETTER})` : "";
    const after = endsWord.test(group[0]) ? `(?!${WORD_LETTER})` : "";
    const literals = group.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"));
    return `${before}(?:${literals.join("|")})${after}`;
  });
  return words.length ? new RegExp(alternatives.join("|"), "iv") : null;
}
