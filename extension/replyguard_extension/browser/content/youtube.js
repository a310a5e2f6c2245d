// All that the extension knows of YouTube's pages. When YouTube changes its markup, mend this file.
/* exported youtube */

const youtube = (() => {
  const CHAT_FRAME = "iframe#chatframe";
  const CHAT_ROWS = "yt-live-chat-item-list-renderer #items";
  const CHAT_MESSAGE = "yt-live-chat-text-message-renderer, yt-live-chat-paid-message-renderer";
  const CHAT_TEXT = "#message";
  // Tags and ids outlast YouTube's class names. Each list runs: desktop, older desktop, mobile, live chat.
  const COMMENT = `ytd-comment-view-model, ytd-comment-renderer, ytm-comment-renderer, ${CHAT_MESSAGE}`;
  const THREAD = "ytd-comment-thread-renderer, ytm-comment-thread-renderer";
  const TEXT =
    '#content-text, #expander yt-attributed-string[slot="content"], .YtmCommentRendererText, .comment-text';
  const AUTHOR =
    "a#author-text, #author-comment-badge a#name, .YtmCommentRendererTitle, .comment-title, #author-name";
  const PERMALINK = "#published-time-text a, .published-time-text a, a#published-time-text";
  const SECTION =
    "ytd-comments, ytm-comment-section-renderer, .engagement-panel-comments-section, " +
    '[target-id="engagement-panel-comments-section"]';
  // What a section shows even when it has no comments.
  const SECTION_FURNITURE =
    "#header, ytd-comments-header-renderer, ytd-message-renderer, ytd-continuation-item-renderer, " +
    "ytm-comments-header-renderer, ytm-message-renderer, ytm-comments-simplebox-renderer, header, style";
  const SECTION_ITEMS = "#contents";

  // More than a heading and a count, so the section must hold comments.
  const SECTION_TEXT_OF_COMMENTS = 40;
  // More than YouTube's own notices, so the chat must hold messages.
  const CHAT_ROWS_OF_MESSAGES = 30;
  const LONGEST_TEXT = 20_000;

  /**
   * Emoji are images, which textContent would drop.
   * @param {Node | null} node
   * @returns {string}
   */
  function textOf(node) {
    if (node instanceof Text) return node.data;
    if (node instanceof HTMLImageElement) return node.alt;
    if (node instanceof HTMLBRElement) return "\n";
    let text = "";
    for (let child = node?.firstChild; child; child = child.nextSibling) text += textOf(child);
    return text;
  }

  /** @param {Element} comment */
  function wordsOf(comment) {
    return textOf(comment.querySelector(comment.matches(CHAT_MESSAGE) ? CHAT_TEXT : TEXT)).trim();
  }

  /** @param {Element} comment */
  function idOf(comment) {
    if (comment.matches(CHAT_MESSAGE)) return comment.id || null;
    const query = comment.querySelector(PERMALINK)?.getAttribute("href")?.split("?")[1];
    return new URLSearchParams(query).get("lc");
  }

  /** @param {Element} comment */
  function authorOf(comment) {
    const author = comment.querySelector(AUTHOR);
    return author?.getAttribute("href")?.match(/\/@[^/?]+/)?.[0] ?? author?.textContent?.trim() ?? "";
  }

  /** @param {Element} section */
  function hasNoWords(section) {
    return ![...section.querySelectorAll(COMMENT)].some(wordsOf);
  }

  /** @param {Element} section */
  function holdsUnknownText(section) {
    const items = section.querySelector(SECTION_ITEMS);
    const enough = items ? 1 : SECTION_TEXT_OF_COMMENTS;
    const walker = document.createTreeWalker(
      items ?? section,
      NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
      (node) =>
        node instanceof Element && (node.matches(SECTION_FURNITURE) || !node.checkVisibility())
          ? NodeFilter.FILTER_REJECT
          : NodeFilter.FILTER_ACCEPT,
    );
    let length = 0;
    while (length < enough && walker.nextNode()) {
      length += walker.currentNode.nodeValue?.trim().length ?? 0;
    }
    return length >= enough;
  }

  return {
    /** @param {Element} element */
    commentAround: (element) => /** @type {HTMLElement | null} */ (element.closest(COMMENT)),

    /**
     * @param {Element} element
     * @returns {Iterable<HTMLElement>}
     */
    commentsIn: (element) =>
      /** @type {Iterable<HTMLElement>} */ (
        element.matches(COMMENT) ? [element] : element.querySelectorAll(COMMENT)
      ),

    /**
     * @param {HTMLElement} element
     * @returns {PageComment}
     */
    read: (element) => ({
      element,
      id: idOf(element),
      author: authorOf(element),
      text: wordsOf(element).slice(0, LONGEST_TEXT),
      isChat: element.matches(CHAT_MESSAGE),
    }),

    /** The root of the chat's own document, unless the viewer has closed the chat. */
    openChat() {
      const frame = /** @type {HTMLIFrameElement | null} */ (document.querySelector(CHAT_FRAME));
      return frame?.checkVisibility() ? frame.contentDocument?.documentElement : undefined;
    },

    /** Whether a section or a chat shows comments of which none can be read. */
    hasUnreadableSection: () =>
      [...document.querySelectorAll(SECTION)].some(
        (section) =>
          section.checkVisibility() &&
          hasNoWords(section) &&
          (section.querySelector(`${COMMENT}, ${THREAD}, a[href*="lc="]`) || holdsUnknownText(section)),
      ) ||
      [...document.querySelectorAll(CHAT_ROWS)].some(
        (rows) => rows.childElementCount >= CHAT_ROWS_OF_MESSAGES && hasNoWords(rows),
      ),
  };
})();
