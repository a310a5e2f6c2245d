// Reads the viewer's lists, as people type them.
/* exported linesOf, handleOf, trustedHandles */

/** @param {string} list */
function linesOf(list) {
  return list.split("\n").filter((line) => line.trim());
}

/**
 * "@Name", "name" and a pasted channel address all name the same author.
 * @param {string} author
 */
function handleOf(author) {
  // A handle copied from a page can bring invisible characters, such as marks of direction.
  // None ends in a full stop, though a typed list may.
  const visible = author.replace(/\p{Cf}|\.\s*$/gu, "").trim();
  const inAddress = visible.match(/^(?:\S*youtube\.com)?\/@([^/?#]+)/)?.[1];
  const handle = inAddress && new URLSearchParams(`handle=${inAddress}`).get("handle");
  return (handle?.replace(/\p{Cf}/gu, "") ?? visible.replace(/^@/, "")).toLowerCase();
}

/**
 * A space parts two handles, but not the words of a name: "John Smith" is neither @john nor @smith.
 * @param {string} list
 */
function trustedHandles(list) {
  return new Set(
    list
      .split(/[\n,;]|\s(?=\S*@)/)
      .map(handleOf)
      .filter(Boolean),
  );
}
