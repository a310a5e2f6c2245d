// Puts a decision on the page: attributes on the comment, and one element of ours inside it.
/* global isConcealing */
/* exported marks */

const marks = (() => {
  const MARK = "replyguard-mark";
  /** @type {Record<string, string>} */
  const BUTTONS = { blur: "Show", hide: "Show", revealed: "Hide again" };

  /**
   * @param {HTMLElement} element
   * @param {string} name
   * @param {string | undefined} value
   */
  function setAttribute(element, name, value) {
    if (value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }

  /**
   * @param {HTMLElement} element
   * @param {string | undefined} text
   */
  function setText(element, text = "") {
    if (element.textContent !== text) element.textContent = text;
  }

  function createMark() {
    const [mark, label, button, why] = ["div", "span", "button", "span"].map((tag) =>
      document.createElement(tag),
    );
    mark.className = MARK;
    label.className = "replyguard-label";
    label.role = "note";
    button.className = "replyguard-button";
    why.className = "replyguard-why";
    why.role = "tooltip";
    mark.append(label, button, why);
    return mark;
  }

  /** @param {HTMLElement} element */
  function markOf(element) {
    return element.querySelector(`:scope > .${MARK}`);
  }

  /**
   * @param {MouseEvent} click
   * @param {Map<EventTarget, PageComment>} comments
   */
  function toggledBy(click, comments) {
    const [comment] = click.composedPath().flatMap((target) => comments.get(target) ?? []);
    const isOnButton = click.target instanceof Element && click.target.matches(".replyguard-button");
    return isOnButton || isConcealing(comment?.decision?.view) ? comment : undefined;
  }

  return {
    /**
     * @param {HTMLElement} element
     * @param {Decision} decision
     */
    show(element, { state, topic, category, view, label, why }, isChat = false) {
      setAttribute(element, "data-replyguard", state);
      setAttribute(element, "data-replyguard-topic", topic);
      setAttribute(element, "data-replyguard-category", category);
      setAttribute(element, "data-replyguard-view", view);
      setAttribute(element, "data-replyguard-chat", isChat && label ? "" : undefined);

      let mark = markOf(element);
      if (!label || !view) return mark?.remove();
      if (!mark) element.prepend((mark = createMark()));
      const [labelElement, button, whyElement] = /** @type {HTMLElement[]} */ ([...mark.children]);
      setText(labelElement, label);
      setAttribute(labelElement, "aria-description", why);
      // In an outage every comment is unchecked, which must not double the page's tab stops.
      labelElement.tabIndex = state === "unchecked" ? -1 : 0;
      setText(button, BUTTONS[view]);
      button.hidden = !BUTTONS[view];
      setText(whyElement, why);
    },

    /**
     * Keep a comment that may have changed out of sight until it is read again.
     * @param {HTMLElement} element
     */
    veil: (element) => setAttribute(element, "data-replyguard-view", "waiting"),

    /** @param {MutationRecord} record */
    isOurs({ target, addedNodes }) {
      const changed = addedNodes.length === 1 && addedNodes[0] instanceof Element ? addedNodes[0] : target;
      return changed instanceof Element && changed.closest(`.${MARK}`) !== null;
    },

    /**
     * A click anywhere reveals a concealed comment, and only our button conceals it again.
     * @param {Map<EventTarget, PageComment>} comments By element.
     * @param {(comment: PageComment) => void} redraw
     */
    revealOnClick(comments, redraw) {
      let hasToggled = false;

      /** @param {MouseEvent} event */
      function intercept(event) {
        // The rest of a double click would land on whatever its first click brought under the pointer.
        if (event.detail <= 1) hasToggled = false;
        if (!hasToggled) {
          const comment = event.type === "click" && toggledBy(event, comments);
          if (!comment) return;
          hasToggled = true;
          comment.revealed = !comment.revealed;
          redraw(comment);
        }
        event.preventDefault();
        event.stopPropagation();
      }

      for (const type of /** @type {const} */ (["mousedown", "mouseup", "click", "dblclick"])) {
        addEventListener(type, intercept, { capture: true });
      }
    },

    /** @param {HTMLElement} element */
    jumpTo(element) {
      element.scrollIntoView({ block: "center" });
      /** @type {HTMLElement | undefined} */ (markOf(element)?.firstChild)?.focus({ preventScroll: true });
    },
  };
})();
