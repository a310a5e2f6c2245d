// The extension's scripts on the cases that the Python package passes. test_lists.py runs this.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInThisContext } from "node:vm";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const source = (path) => read(`../../extension/replyguard_extension/browser/${path}`);

const scripts = source("content/letters.js") + source("content/blocked-words.js");
const { Alphabet, BlockedWords } = runInThisContext(`${scripts}; ({ Alphabet, BlockedWords })`);
const alphabet = new Alphabet(JSON.parse(source("letters.json")));

for (const { about, words, allowed, text, found } of JSON.parse(read("../blocked_words.json"))) {
  test(about, () => assert.deepEqual(new BlockedWords(alphabet, words, allowed).find(text), found));
}
