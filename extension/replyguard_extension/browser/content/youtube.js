// All that the extension knows of YouTube's pages. When YouTube changes its markup, mend this file.
/* exported youtube */

const youtube = (() => {
  // Tags and ids outlast YouTube's class names. Each list runs: desktop, older desktop, mobile.
  const COMMENT = "ytd-comment-view-model, ytd-comment-renderer, ytm-comment-renderer";
  const THREAD = "ytd-comment-thread-renderer, ytm-comment-thread-renderer";
  const REPLIES = "ytd-comment-replies-renderer, ytm-comment-replies-renderer";
  const TEXT =
    '#content-text, #expander yt-attributed-string[slot="content"], .YtmCommentRendererText, .comment-text';
  const AUTHOR = "a#author-text, #author-comment-badge a#name, .YtmCommentRendererTitle, .comment-title";
  const PERMALINK = "#published-time-text a, .published-time-text a, a#published-time-text";
  const SECTION =
    "ytd-comments, ytm-comment-section-renderer, .engagement-panel-comments-section, " +
    '[target-id="engagement-panel-comments-section"]';
  // What a section shows even when it has no comments.
  const SECTION_FURNITURE =
    "#header, ytd-comments-header-renderer, ytd-message-renderer, ytd-continuation-item-renderer, " +
    "ytm-comments-header-renderer, ytm-message-renderer, ytm-comments-simplebox-renderer, header, style";
  const SECTION_ITEMS = "#contents";
  const VIDEO_HEADING = "ytd-watch-metadata h1";
  const VIDEO_PATH = /^\/(watch|shorts\/|live\/)/;

  // More than a heading and a count, so the section must hold comments.
  const SECTION_TEXT_OF_COMMENTS = 40;
  const LONGEST_TEXT = 20_000;
  const LONGEST_TITLE = 200;
  let titleOfOtherPage = "";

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
  function idOf(comment) {
    const query = comment.querySelector(PERMALINK)?.getAttribute("href")?.split("?")[1];
    return new URLSearchParams(query).get("lc");
  }

  /** @param {Element} comment */
  function authorOf(comment) {
    const author = comment.querySelector(AUTHOR);
    return author?.getAttribute("href")?.match(/\/(@[^/?]+)/)?.[1] ?? author?.textContent?.trim() ?? "";
  }

  /**
   * The outermost thread, since every reply is a thread too.
   * @param {Element} comment
   */
  function threadOf(comment) {
    let thread = comment;
    for (let outer; (outer = thread.parentElement?.closest(THREAD));) thread = outer;
    return thread;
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
      thread: threadOf(element),
      id: idOf(element),
      author: authorOf(element),
      text: textOf(element.querySelector(TEXT)).trim().slice(0, LONGEST_TEXT),
    }),

    /**
     * The comment that a reply sits under.
     * @param {Element} comment
     */
    parentOf: (comment) =>
      /** @type {HTMLElement | null | undefined} */ (
        comment.closest(REPLIES)?.closest(THREAD)?.querySelector(COMMENT)
      ),

    /**
     * YouTube leaves invisible copies of replies under other threads. A reply's id starts with its thread's.
     * @param {PageComment} reply
     * @param {PageComment} top
     */
    isStray: (reply, top) =>
      Boolean(top.id && reply.id?.includes(".") && reply.id.split(".")[0] !== top.id.split(".")[0]),

    /** The video's title, or nothing on any other page: a search page's title is what the viewer typed. */
    videoTitle() {
      // The number in front counts the viewer's notifications.
      const title = document.title.replace(/^\(\d+\+?\) /, "").replace(/(^| - )YouTube$/, "");
      if (!VIDEO_PATH.test(location.pathname)) {
        titleOfOtherPage = title;
        return "";
      }
      // The address changes before the title does.
      if (title && title === titleOfOtherPage) return "";
      const heading = title || document.querySelector(VIDEO_HEADING)?.textContent?.trim() || "";
      return heading.slice(0, LONGEST_TITLE);
    },

    /** Whether a section shows comments of which none can be read. */
    hasUnreadableSection: () =>
      [...document.querySelectorAll(SECTION)].some(
        (section) =>
          section.checkVisibility() &&
          ![...section.querySelectorAll(COMMENT)].some((comment) =>
            textOf(comment.querySelector(TEXT)).trim(),
          ) &&
          (section.querySelector(`${COMMENT}, ${THREAD}, a[href*="lc="]`) || holdsUnknownText(section)),
      ),
  };
})();
