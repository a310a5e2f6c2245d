/* global loadSettings */

import { addCategories, bindSettings } from "./controls.js";
import { bindServerForm } from "./server-form.js";

const saved = await loadSettings();
if (saved.commasPartWords) {
  await chrome.storage.local.set({ blockedWords: saved.blockedWords, commasPartWords: false });
}

addCategories();
bindSettings();
bindServerForm();
