/** The dialog that confirms a decision, or says why it was refused. */
import { parse } from "./cards.js";
import { byId } from "./server.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("confirmation"));

/** How many dialogs are open or on their way. Nothing is decided meanwhile. */
export let asking = 0;

/**
 * @template {{html: string}} Answer
 * @param {Promise<Answer> | Answer} request The server's answer, which holds the dialog.
 * @returns {Promise<Answer | null>} That answer, if the person confirmed.
 */
export async function showDialog(request) {
  asking += 1;
  try {
    const answer = await request;
    dialog.replaceChildren(parse(answer.html));
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    return dialog.returnValue === "confirmed" ? answer : null;
  } finally {
    asking -= 1;
  }
}
