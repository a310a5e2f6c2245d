// The viewer's settings, for every part of the extension.
// Content scripts cannot be modules, so scripts share globals, named in their `exported` and `global` lines.
/* exported CATEGORIES, loadSettings */

/** @type {Record<Category, string>} */
const CATEGORIES = {
  politics: "Politics",
  religion: "Religion",
  other: "Other",
  spam: "Spam",
  blocked: "Blocked words",
};

/** @type {Settings} */
const DEFAULT_SETTINGS = {
  server: "",
  token: "",
  paused: false,
  sensitivity: "medium",
  politics: "highlight",
  religion: "highlight",
  other: "highlight",
  spam: "highlight",
  blocked: "highlight",
  trustedAuthors: "",
  blockedWords: "",
  allowedPhrases: "",
  commasPartWords: true,
};

/**
 * Local storage only: synced storage would hand the token and the word lists to the browser's maker.
 * @returns {Promise<Settings>}
 */
async function loadSettings() {
  /** @type {Settings} */
  const settings = await chrome.storage.local.get(DEFAULT_SETTINGS);
  // In a list saved by 0.1.0 a comma ends an entry. The settings page stores it anew, one entry a line.
  if (settings.commasPartWords) settings.blockedWords = settings.blockedWords.replace(/ *[,，] */g, "\n");
  return settings;
}

// The background imports this file as a module, whose names would be its own.
Object.assign(globalThis, { loadSettings });
