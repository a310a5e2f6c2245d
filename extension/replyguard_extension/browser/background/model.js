// Runs the files of the packaged model, as the detector's portable/ does. Every number is in model.json.

import { InferenceSession, Tensor, env } from "../libraries/ort.wasm.bundle.min.mjs";
import { Tokenizer } from "../libraries/tokenizers.mjs";

// A service worker cannot start others.
env.wasm.numThreads = 1;

// The graphs are fused when they are made, so optimising them again only delays the start.
const OPTIONS = /** @type {const} */ ({ graphOptimizationLevel: "disabled" });

/** @type {Topic[]} */
const TOPICS = ["politics", "religion", "other"];

/**
 * @typedef {object} Reading What the networks make of one window of tokens.
 * @property {number[]} probabilities For each of the manifest's columns.
 * @property {number[]} languages How many tokens are in each.
 * @property {number[]} marked The places of the tokens that hurt, in the whole text.
 */

/** @param {string} name */
const address = (name) => new URL(`../model/${name}`, import.meta.url).href;

/** @param {string} name */
const readJson = async (name) => (await fetch(address(name))).json();

/** @param {string} name */
const readBytes = async (name) => (await fetch(address(name))).arrayBuffer();

/** @type {Promise<Model> | undefined} Not tried again if it fails, since each try would hold more memory. */
let loading;

/**
 * One call at a time: ONNX Runtime keeps a run's inputs on one stack.
 * @param {ScoreMessage} message
 */
export async function judgeAll({ texts, sensitivity }) {
  const model = await (loading ??= Model.load());
  // The browser compiles each operator when it first runs, which need not wait for a comment.
  if (!texts.length) await model.judge("Hello", "medium");
  const verdicts = [];
  for (const text of texts) verdicts.push(await model.judge(text, sensitivity));
  return verdicts;
}

class Model {
  /** Every file is read while the runtime compiles. */
  static async load() {
    /** @type {Promise<ModelManifest>} */
    const reading = readJson("model.json");
    const [screener, manifest, tokenizer, files] = await Promise.all([
      InferenceSession.create(address("screener.onnx"), OPTIONS),
      reading,
      readJson("tokenizer.json").then((json) => new Tokenizer(json, {})),
      reading.then(({ encoders }) => Promise.all(encoders.map(readBytes))),
    ]);
    const encoders = [];
    // The largest first: the runtime's memory never shrinks, and the next reuses what this one leaves free.
    for (const bytes of files.toSorted((one, other) => other.byteLength - one.byteLength)) {
      encoders[files.indexOf(bytes)] = await InferenceSession.create(bytes, OPTIONS);
      // ONNX Runtime has its own copy. Freed at once, ours does not add to the peak of memory.
      bytes.transfer(0);
    }
    return new Model(manifest, tokenizer, screener, encoders);
  }

  /**
   * @param {ModelManifest} manifest
   * @param {Tokenizer} tokenizer
   * @param {InferenceSession} screener
   * @param {InferenceSession[]} encoders
   */
  constructor(manifest, tokenizer, screener, encoders) {
    this.manifest = manifest;
    this.tokenizer = tokenizer;
    this.screener = screener;
    this.encoders = encoders;
  }

  /**
   * @param {string} text
   * @param {Settings["sensitivity"]} sensitivity
   * @returns {Promise<Verdict>}
   */
  async judge(text, sensitivity) {
    const { columns, thresholds, kind_thresholds, default_kinds } = this.manifest;
    const { ids, tokens } = this.tokenizer.encode(text.toWellFormed());
    /** @type {Reading[]} */
    const readings = [];
    for (const [start, end] of this.#cuts(ids)) readings.push(await this.#read(ids.slice(start, end), start));
    /** @param {string} name */
    const column = (name) => readings.map(({ probabilities }) => probabilities[columns.indexOf(name)]);
    /** @param {string} name */
    const score = (name) => Math.max(...column(name));

    const topic = highest(TOPICS, (name) => sum(column(name)));
    const spam = score("spam") >= thresholds.spam;
    // Another language never hides abuse or spam in the part that the model can read.
    const unread = !spam && score("abusive") < thresholds.medium && this.#unreadLanguage(readings);
    const unchecked = unread ? `language:${unread}` : null;
    if (unchecked || score("abusive") < thresholds[sensitivity]) {
      return { abusive: false, spam, topic, kinds: [], words: [], unchecked };
    }
    const sure = Object.keys(kind_thresholds).filter((kind) => score(kind) >= kind_thresholds[kind]);
    const kinds = sure.length ? sure : [highest(default_kinds, score)];
    const enough = Math.min(score("abusive"), thresholds.medium);
    const marked = column("abusive").flatMap((abuse, place) =>
      abuse >= enough ? readings[place].marked : [],
    );
    return { abusive: true, spam, topic, kinds, words: this.#asTyped(text, tokens, marked), unchecked };
  }

  /**
   * At the end of a sentence where there is one. Elsewhere windows overlap.
   * @param {number[]} ids
   */
  *#cuts(ids) {
    const { size, overlap, sentence_ends } = this.manifest.windows;
    let start = 0;
    while (ids.length - start > size) {
      const limit = start + Math.min(size, Math.floor((ids.length - start) / 2) + 2 * overlap);
      const end = start + 1 + ids.slice(start, limit).findLastIndex((id) => sentence_ends.includes(id));
      const endsSentence = end > start + Math.floor(size / 3);
      yield [start, endsSentence ? end : limit];
      start = endsSentence ? end : limit - overlap;
    }
    yield [start, ids.length];
  }

  /**
   * The screener settles most windows, and routes the rest. Of two encoders, the higher score counts.
   * @param {number[]} window
   * @param {number} start
   * @returns {Promise<Reading>}
   */
  async #read(window, start) {
    const ids = new Tensor("int64", window.length ? window : [0], [1, window.length || 1]);
    const { logits, evidence, routes, languages, probabilities } = await this.screener.run({ ids });
    /** @type {{scores: number[], marks: number[]}[]} */
    const encoded = [];
    for (const [route, isTaken] of values(routes).entries()) {
      if (!isTaken) continue;
      const outputs = await this.encoders[route].run({ ids, logits, evidence });
      encoded.push({ scores: values(outputs.probabilities), marks: values(outputs.marks) });
    }
    if (!encoded.length) encoded.push({ scores: values(probabilities), marks: [] });
    const worst = highest(encoded, ({ scores }) => scores[this.manifest.columns.indexOf("abusive")]);
    return {
      probabilities: worst.scores.map((_, column) =>
        Math.max(...encoded.map(({ scores }) => scores[column])),
      ),
      languages: values(languages),
      marked: worst.marks.flatMap((isMarked, token) => (isMarked ? start + token : [])),
    };
  }

  /** @param {Reading[]} readings */
  #unreadLanguage(readings) {
    const { codes, read, unread_share, unread_tokens } = this.manifest.languages;
    /** @param {string} code */
    const tokens = (code) => sum(readings.map(({ languages }) => languages[codes.indexOf(code)]));
    const others = codes.filter((code) => !read.includes(code));
    const most = Math.max(unread_share * sum(codes.map(tokens)), unread_tokens);
    return sum(others.map(tokens)) > most && highest(others, tokens);
  }

  /**
   * This tokenizer gives no offsets, so each marked word is looked for between the text's spaces.
   * One that was spelt out across them is given as the model read it.
   * @param {string} text
   * @param {string[]} tokens
   * @param {number[]} marked
   */
  #asTyped(text, tokens, marked) {
    const typed = [...new Set(text.split(/\s+/))].map((part) => part.replace(/[.,!?:;]{1,9}$/, ""));
    const readAs = typed.map((part) => wordOfEach(this.tokenizer.tokenize(part.toWellFormed())));
    const words = wordOfEach(tokens).filter((_, token) => marked.includes(token));
    return [...new Set(words.map((word) => typed[readAs.findIndex((all) => all.includes(word))] ?? word))];
  }
}

/** @param {string[]} tokens */
function wordOfEach(tokens) {
  const words = tokens.join(" ").split(/ (?!##)/);
  return words.flatMap((word) => word.split(" ").fill(word.replaceAll(" ##", "")));
}

/** @param {Tensor} tensor */
function values({ data }) {
  return [.../** @type {Float32Array} */ (data)];
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} measure
 */
function highest(items, measure) {
  return items.reduce((best, item) => (measure(item) > measure(best) ? item : best));
}
