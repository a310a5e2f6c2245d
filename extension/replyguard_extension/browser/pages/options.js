/* global loadSettings, hostPermission, isOnThisComputer */

import { readConnection } from "./connection.js";
import { addCategories, bindSettings, byId } from "./controls.js";
import { showServerState, showState } from "./server-state.js";

const [addressField, tokenField] = [byId("server"), byId("token")];
let saved = await loadSettings();
if (saved.commasPartWords) {
  await chrome.storage.local.set({ blockedWords: saved.blockedWords, commasPartWords: false });
}

function showSaved() {
  addressField.value = saved.server;
  tokenField.value = saved.token;
  warnIfUnencrypted(saved.server);
  showServerState();
}

/** @param {string} server */
function warnIfUnencrypted(server) {
  byId("unencrypted").hidden = server.startsWith("https:") || isOnThisComputer(server);
}

function followAddress() {
  const connection = readConnection(addressField.value);
  if (!connection) return;
  warnIfUnencrypted(connection.server);
  if (connection.token !== null) tokenField.value = connection.token;
  // One server's token must not go to another.
  else if (connection.server !== saved.server && tokenField.value === saved.token) tokenField.value = "";
}

/** @param {SubmitEvent} event */
async function connect(event) {
  event.preventDefault();
  const server = readConnection(addressField.value)?.server;
  const token = tokenField.value.trim();
  if (!server) return showState("That is not a web address. Paste the whole connect link.", true);
  if (!/^[!-~]*$/.test(token)) return showState("That is not a token. Paste the whole connect link.", true);

  // Nothing may be awaited before this, or Firefox no longer counts it as part of the click.
  if (!(await chrome.permissions.request(hostPermission(server)))) {
    return showState("The browser did not allow access to that server. Press Connect, and allow it.", true);
  }
  const earlier = saved.server;
  await chrome.storage.local.set({ server, token });
  saved = await loadSettings();
  showSaved();
  if (hostPermission(earlier).origins[0] !== hostPermission(server).origins[0]) {
    // This fails for the default server, whose permission is part of the manifest.
    await chrome.permissions.remove(hostPermission(earlier)).catch(() => {});
  }
}

addCategories();
bindSettings();
showSaved();
addressField.addEventListener("input", followAddress);
byId("connection").addEventListener("submit", connect);
