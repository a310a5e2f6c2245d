// A tab has one icon and one popup, so live chat's frame deals with them through the page around it.
/* global youtube */
/* exported chatFrame */

const chatFrame = (() => {
  const SUMMARY = "data-replyguard-summary";
  const JUMP = "replyguard-jump";

  return {
    /** Not in a pop-out, nor on another site, where the chat answers for itself. */
    isThis: window.frameElement !== null,

    /** @param {Summary} summary */
    publish: (summary) => document.documentElement.setAttribute(SUMMARY, JSON.stringify(summary)),

    /** @returns {Summary | null} */
    summary: () => JSON.parse(youtube.openChat()?.getAttribute(SUMMARY) ?? "null"),

    /** Whether the chat had a mark to go to, which it says by cancelling the event. */
    jump: () => youtube.openChat()?.dispatchEvent(new Event(JUMP, { cancelable: true })) === false,

    /** @param {() => boolean} jump */
    onJump: (jump) => addEventListener(JUMP, (event) => jump() && event.preventDefault(), { capture: true }),
  };
})();
