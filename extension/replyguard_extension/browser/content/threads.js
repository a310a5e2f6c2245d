// Cuts a thread into the pieces that are sent and cached.
/* global youtube */
/* exported piecesOf, PIECE_COMMENTS */

// When more replies load, only the last piece of a long thread is new.
const PIECE_COMMENTS = 50;
const PIECE_CHARACTERS = 30_000;

/**
 * @typedef {object} Piece
 * @property {PageComment[]} comments The top comment, then replies.
 * @property {number} context How many of the first comments get their verdict from another piece.
 * @property {number[]} parents For each comment, the place of the one that it replies to.
 * @property {number} characters
 */

/**
 * @param {PageComment[]} thread Its comments, in the order of the page.
 * @returns {Map<PageComment, Piece>} The piece that gives each comment its verdict.
 */
function piecesOf([top, ...replies]) {
  let piece = startPiece(top, 0);
  const pieces = new Map([[top, piece]]);
  for (const reply of replies.filter(({ text }) => text)) {
    if (youtube.isStray(reply, top)) {
      pieces.set(reply, startPiece(reply, 0));
      continue;
    }
    if (piece.comments.length >= PIECE_COMMENTS || piece.characters > PIECE_CHARACTERS) {
      piece = startPiece(top, 1);
    }
    piece.parents.push(placeOfParent(reply, piece.comments));
    piece.comments.push(reply);
    piece.characters += reply.text.length;
    pieces.set(reply, piece);
  }
  return pieces;
}

/**
 * @param {PageComment} top
 * @param {number} context
 * @returns {Piece}
 */
function startPiece(top, context) {
  return { comments: [top], context, parents: [-1], characters: top.text.length };
}

/**
 * A reply answers the author it opens with, or else the comment it sits under. The server cannot work that
 * out, since it is not told the authors.
 * @param {PageComment} reply
 * @param {PageComment[]} earlier
 */
function placeOfParent(reply, earlier) {
  const mention = reply.text.match(/^[\s\u200b]*@*(@[^\s,:]+)/)?.[1];
  const mentioned = earlier.findLastIndex(({ author }) => author === mention);
  if (mentioned >= 0) return mentioned;
  const parent = youtube.parentOf(reply.element);
  return Math.max(
    0,
    earlier.findIndex(({ element }) => element === parent),
  );
}
