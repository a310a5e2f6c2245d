// The shapes that the extension's scripts share. Only the type checker reads this file.

type Topic = "politics" | "religion" | "other";
type Category = Topic | "spam" | "blocked";
type Mode = "highlight" | "blur" | "hide" | "off";

interface Connection {
  /** Empty while comments are checked in this browser. */
  server: string;
  token: string;
}

interface Settings extends Connection, Record<Category, Mode> {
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
}

/** "model" is the model in this browser failing. The others are a server's. */
type Problem =
  | "model"
  | "unreachable"
  | "permission"
  | "token"
  | "busy"
  | "slow"
  | "refused"
  | "failing"
  | "not_replyguard";

interface Failure {
  problem: Problem;
  /** When it is worth asking again, in milliseconds since 1970. */
  retryAt: number;
}

/** What an element shows. A reused or translated element gets a new one. */
interface PageComment {
  element: HTMLElement;
  id: string | null;
  author: string;
  text: string;
  isChat: boolean;
  verdict?: Verdict;
  revealed?: boolean;
  decision?: Decision;
}

interface Decision {
  /** Absent while the verdict is awaited, or none is wanted. */
  state?: "abusive" | "spam" | "clean" | "unchecked";
  isAwaited?: boolean;
  topic?: Topic;
  /** Present when the viewer wants it marked. */
  category?: Category;
  view?: "waiting" | "highlight" | "blur" | "hide" | "revealed" | "unchecked";
  label?: string;
  why?: string;
}

interface Summary {
  counts: Record<Category | "unchecked" | "waiting" | "all", number>;
  unreadable: boolean;
  /** Whether comments are not checked because the model or the server is away. */
  outage: boolean;
}

type Attempt = { results: Verdict[] } | { problem: Problem; waitMs?: number };

/** The part of a server's verdict that the extension reads. Older servers give no `spam`. */
interface ApiVerdict extends Pick<Verdict, "topic" | "kinds" | "unchecked"> {
  review: boolean;
  spam?: boolean | null;
  spans: Span[];
}

/** model.json, as far as the extension reads it. */
interface ModelManifest {
  encoders: string[];
  columns: string[];
  windows: { size: number; overlap: number; sentence_ends: number[] };
  languages: { codes: string[]; read: string[]; unread_share: number; unread_tokens: number };
  thresholds: Record<Settings["sensitivity"] | "spam", number>;
  kind_thresholds: Record<string, number>;
  default_kinds: string[];
}
