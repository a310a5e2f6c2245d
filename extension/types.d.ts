// The shapes that the extension's scripts share. Only the type checker reads this file.

type Topic = "politics" | "religion" | "other";
type Category = Topic | "spam" | "blocked";
type Mode = "highlight" | "blur" | "hide" | "off";

interface Settings extends Record<Category, Mode> {
  /** Empty while comments are checked in this browser. */
  server: string;
  token: string;
  paused: boolean;
  sensitivity: "low" | "medium" | "high";
  trustedAuthors: string;
  blockedWords: string;
  allowedPhrases: string;
  commasPartWords: boolean;
}

type Span = [start: number, end: number];

interface LetterTable {
  cluster: string;
  ignored: string;
  same: Record<string, string>;
  shapes: [shape: string, pattern: string][];
  patterns: Record<string, string>;
  standIns: Record<string, string>;
}

interface Letter {
  written: string;
  unaccented: string;
  standsFor: string[];
  shape: string;
}

interface Letters {
  letters: Letter[];
  /** Where each letter stands in the text. */
  spans: Span[];
  shape: string;
  /** The indexes of the letters that the named pattern covers. */
  places(pattern: string): Set<number>;
}

interface SentComment {
  id: string;
  text: string;
  parent_id?: string;
  video_title?: string;
}

/** Up to 50 texts. A page sends none as it opens, so that the model is ready by its first comments. */
interface ScoreMessage {
  type: "score";
  texts: string[];
  sensitivity: Settings["sensitivity"];
}

/** A verdict for each text, in the same order. */
type ScoreAnswer = { results: Verdict[] } | Failure;

/** On a text's own words. Only its text, the sensitivity and the server can change it. */
interface Verdict {
  /** At the viewer's sensitivity. */
  abusive: boolean;
  spam: boolean;
  topic: Topic;
  /** Empty unless abusive. */
  kinds: string[];
  /** The words that drove it, as typed. Empty unless abusive. */
  words: string[];
  /** Why it has no verdict, such as "language:ja". */
  unchecked: string | null;
  review: boolean;
  spans: [number, number][];
}

/** "model" is the model in this browser failing. The others are a server's. */
type Problem = "model" | "unreachable" | "permission" | "token" | "busy" | "failing" | "not_replyguard";

interface Failure {
  problem: Problem;
  /** When it is worth asking again, in milliseconds since 1970. */
  retryAt: number;
}

/** What an element shows. A reused or translated element gets a new one. */
interface PageComment {
  element: HTMLElement;
  thread: Element;
  id: string | null;
  author: string;
  text: string;
  verdict?: Verdict;
  revealed?: boolean;
  decision?: Decision;
}

interface Decision {
  /** Absent while the verdict is awaited. */
  state?: "abusive" | "review" | "clean" | "unchecked";
  topic?: Topic;
  /** Present when the viewer wants this abuse marked. */
  category?: Category;
  view?: "waiting" | "highlight" | "blur" | "hide" | "revealed" | "faint" | "unchecked";
  label?: string;
  why?: string;
}

interface Summary {
  counts: Record<Category | "review" | "unchecked" | "waiting" | "all", number>;
  unreadable: boolean;
}

declare var importScripts: ((...paths: string[]) => void) | undefined;
