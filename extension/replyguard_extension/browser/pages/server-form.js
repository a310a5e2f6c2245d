// Connects a server, once the viewer has agreed and the server has answered, and disconnects it.
/* global loadSettings */

import { CONSENT, isExposed, permissionFor, readConnection } from "../connection.js";
import { byId } from "./controls.js";
import { explain, showServerState } from "./server-state.js";

const [address, consent] = [byId("server"), byId("consent")];

async function showSaved() {
  byId("disconnect").hidden = !(await loadSettings()).server;
  await showServerState();
}

/** @param {string} reason */
function refuse(reason) {
  byId("refusal").textContent = reason;
}

/**
 * A server can take seconds to answer, and its answer would undo what is typed or disconnected meanwhile.
 * @param {boolean} isBusy
 */
function showBusy(isBusy) {
  byId("connect").textContent = isBusy ? "Connecting…" : "Connect";
  address.readOnly = byId("disconnect").disabled = isBusy;
}

/** Consent is for one address, and names it. */
function followAddress() {
  const connection = readConnection(address.value);
  byId("recipient").textContent = connection ? new URL(connection.server).host : "this server";
  consent.checked = false;
  refuse("");
}

/** @param {ClipboardEvent} event */
function replaceAddress({ clipboardData }) {
  if (/[./:]/.test(clipboardData?.getData("text") ?? "")) address.select();
}

/** @param {SubmitEvent} event */
async function connect(event) {
  event.preventDefault();
  if (address.readOnly) return;
  const pasted = readConnection(address.value);
  if (!pasted) return refuse("That is not a web address. Paste the whole connect link.");
  const { server } = pasted;
  if (isExposed(server)) {
    return refuse(
      "That address is not https, so others on the network could read the comments. Ask its operator for an https link.",
    );
  }
  if (!consent.checked) return refuse("Tick the box if you agree to send comments to this server.");
  refuse("");
  // Nothing may be awaited before this, or Firefox no longer counts it as part of the click.
  if (!(await chrome.permissions.request(permissionFor(server)))) {
    return refuse("The browser did not allow access to that server. Press Connect, and allow it.");
  }

  const saved = await loadSettings();
  const connection = { server, token: pasted.token ?? (server === saved.server ? saved.token : "") };
  showBusy(true);
  /** @type {{problem?: Problem}} */
  const { problem } = await chrome.runtime
    .sendMessage({ type: "try", connection })
    .finally(() => showBusy(false));
  if (problem) {
    await giveBack(server, saved.server);
    return refuse(`${explain(problem, connection)} Nothing was changed.`);
  }
  address.value = "";
  followAddress();
  await use(connection);
}

/** @param {Connection} connection */
async function use(connection) {
  const earlier = await loadSettings();
  await chrome.storage.local.set({ ...connection });
  await giveBack(earlier.server, connection.server);
}

/**
 * Gives up what the browser allowed for one server, unless the server in use needs it too.
 * @param {string} server
 * @param {string} inUse
 */
async function giveBack(server, inUse) {
  if (!server) return;
  if (!inUse) await chrome.permissions.remove(CONSENT);
  const { origins } = permissionFor(server);
  const needed = [
    ...(chrome.runtime.getManifest().host_permissions ?? []),
    inUse && permissionFor(inUse).origins[0],
  ];
  if (!needed.includes(origins[0])) await chrome.permissions.remove({ origins });
}

export function bindServerForm() {
  address.addEventListener("input", followAddress);
  address.addEventListener("paste", replaceAddress);
  byId("connection").addEventListener("submit", connect);
  byId("disconnect").addEventListener("click", () => use({ server: "", token: "" }));
  chrome.storage.local.onChanged.addListener(({ server, token }) => (server || token) && showSaved());
  // A YouTube tab can meet a failure, or see it end, while this page is in view.
  chrome.storage.session.onChanged.addListener(showSaved);
  addEventListener("focus", showSaved);
  showSaved();
}
