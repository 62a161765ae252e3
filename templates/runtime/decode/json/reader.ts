export interface JsonFault {
  ok: false;
  kind: "truncated" | "invalid_json" | "too_large";
  message: string;
  limit?: "depth" | "values";
}

type Container = Record<string | number, unknown>;

/** What comes next. A word is a number, `true`, `false` or `null`. */
type Expecting =
  "value" | "key" | "colon" | "comma" | "string" | "word" | "nothing";

const SINGLE_QUOTE = 0x27;
const BACKSLASH = 0x5c;
export const NUMBER: RegExp = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
/** JSON's words, and Python's. */
export const WORDS: ReadonlyMap<string, boolean | null> =
  /* @__PURE__ */ new Map([
    ["true", true],
    ["false", false],
    ["null", null],
    ["True", true],
    ["False", false],
    ["None", null],
  ]);
const UNFINISHED_ESCAPE = /^\\(?:u[\da-fA-F]{0,3})?$/;

/**
 * Reads one JSON value from text that arrives in pieces, looking at each
 * character once. It takes trailing commas, single quotes, raw line breaks and
 * Python's words, and stops at the value's end or at the first fault.
 */
export class JsonReader {
  /** The value so far, updated in place. A number shows once it is whole. */
  value: unknown = undefined;
  fault: JsonFault | undefined = undefined;
  readonly repairs: Set<string> = new Set();
  /** The first key that an object had twice. Its last value is kept. */
  repeatedKey: string | undefined = undefined;
  /** How many characters have been read. */
  position = 0;
  /** How many values have been read. A character that needed escaping is one. */
  valueCount = 0;
  maxValues: number = Infinity;

  private expecting: Expecting = "value";
  private readonly parents: (Container | undefined)[] = [];
  private readonly parentKeys: (string | number)[] = [];
  private container: Container | undefined = undefined;
  private key: string | number = "";
  private afterComma = false;
  private inKey = false;
  private quote = 0;
  /** The string or word being read. */
  private token = "";
  /** Half an escape or surrogate pair, kept until its other half comes. */
  private held = "";
  private readonly maxDepth: number;
  private readonly toNumber: (text: string) => unknown;

  constructor(
    maxDepth: number = Infinity,
    toNumber: (text: string) => unknown = Number,
  ) {
    this.maxDepth = maxDepth;
    this.toNumber = toNumber;
  }

  /** The value has ended, or a fault has ended the reading. */
  get isDone(): boolean {
    return this.expecting === "nothing";
  }

  push(piece: string): void {
    const text = this.held + piece;
    const start = this.position - this.held.length;
    let at = 0;
    this.held = "";
    while (at < text.length && this.expecting !== "nothing") {
      this.position = start + at;
      if (this.expecting === "string") at = this.readString(text, at);
      else if (this.expecting === "word") at = this.readWord(text, at);
      else if (isBlank(text.charCodeAt(at)))
        while (++at < text.length && isBlank(text.charCodeAt(at)));
      else if (this.readMark(text.charAt(at))) at++;
    }
    // An unfinished string shows as far as it goes.
    if (this.expecting === "string" && !this.inKey) this.store(this.token);
    this.position = start + at;
  }

  /** Says that no more text will come, which settles `fault`. */
  end(): void {
    if (this.expecting === "word") {
      const word = this.token;
      const whole = WORDS.has(word) || NUMBER.test(word);
      const begun =
        NUMBER.test(`${word}0`) ||
        [...WORDS.keys()].some((full) => full.startsWith(word));
      if (whole ? !this.container : !begun) this.closeWord();
    }
    if (this.expecting !== "nothing") this.stop(cutOff());
  }

  /** Reads between tokens. False leaves the character to start a word. */
  private readMark(mark: string): boolean {
    const { expecting, container } = this;
    const inArray = Array.isArray(container);
    const closer = inArray ? "]" : "}";
    const atItem = expecting === (inArray ? "value" : "key");
    if (container && mark === closer && (atItem || expecting === "comma")) {
      if (atItem && this.afterComma) {
        this.repairs.add("dropped a trailing comma");
      }
      this.container = this.parents.pop();
      this.key = this.parentKeys.pop() ?? "";
      // A grown array has room to spare, which a copy gives back.
      if (inArray && this.container) this.store(container.slice());
      this.closeValue();
    } else if (expecting === "comma") {
      if (mark !== ",") return this.refuse(`"," or "${closer}"`, mark);
      this.afterComma = true;
      this.expecting = inArray ? "value" : "key";
      if (inArray) this.key = container.length;
    } else if (expecting === "colon") {
      if (mark !== ":") return this.refuse('":"', mark);
      this.expecting = "value";
    } else if (mark === '"' || mark === "'") {
      if (mark === "'") this.repairs.add("read single quotes as double");
      this.quote = mark.charCodeAt(0);
      this.inKey = expecting === "key";
      this.token = "";
      this.expecting = "string";
    } else if (expecting === "key") {
      return this.refuse("a key in double quotes", mark);
    } else if (mark === "{" || mark === "[") {
      this.open(mark === "[");
    } else if (isInWord(mark.charCodeAt(0))) {
      this.token = "";
      this.expecting = "word";
      return false;
    } else {
      return this.refuse("a JSON value", mark);
    }
    return true;
  }

  private open(isArray: boolean): void {
    if (this.parents.length >= this.maxDepth) {
      const message = `The JSON nests deeper than ${this.maxDepth} levels.`;
      return this.stop({
        ok: false,
        kind: "too_large",
        message,
        limit: "depth",
      });
    }
    const opened = (isArray ? [] : {}) as Container;
    this.store(opened);
    this.parents.push(this.container);
    this.parentKeys.push(this.key);
    this.container = opened;
    this.key = 0;
    this.afterComma = false;
    this.expecting = isArray ? "value" : "key";
  }

  private readString(text: string, from: number): number {
    const { quote } = this;
    let at = from;
    let escapes = 0;
    let unescaped = 0;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === quote) break;
      if (code === BACKSLASH) {
        const nearEnd = at + 6 > text.length;
        if (nearEnd && UNFINISHED_ESCAPE.test(text.slice(at))) break;
        escapes++;
        at++;
      } else if ((code < 0x20 || code === 0x22) && ++unescaped > this.maxValues)
        break;
    }
    const sloppy = unescaped > 0 || (quote === SINGLE_QUOTE && escapes > 0);
    if (sloppy && !this.counts(unescaped + escapes)) return at;
    let run = text.slice(from, at);
    try {
      if (sloppy) run = this.standardise(run);
      if (sloppy || escapes > 0) run = JSON.parse(`"${run}"`) as string;
    } catch {
      this.refuse("a string with JSON's escapes", text.slice(from, at));
      return at;
    }
    const closed = at < text.length && text.charCodeAt(at) === quote;
    if (!closed) {
      this.held = text.slice(at);
      if (run && isHighSurrogate(run.charCodeAt(run.length - 1))) {
        this.held = run.slice(-1) + this.held;
        run = run.slice(0, -1);
      }
    }
    this.token += run;
    if (!closed) return text.length;
    if (this.inKey) {
      this.key = this.token;
      if (Object.prototype.hasOwnProperty.call(this.container, this.key))
        this.repeatedKey ??= this.key;
      this.expecting = "colon";
    } else {
      this.store(this.token);
      this.closeValue();
    }
    return at + 1;
  }

  private standardise(run: string): string {
    return run.replace(/\\['"\\]|["\n\r\t]/g, (found) => {
      if (found === "\\'" && this.quote === SINGLE_QUOTE) return "'";
      if (found.length === 2) return found;
      if (found !== '"') this.repairs.add("escaped a raw line break or tab");
      return JSON.stringify(found).slice(1, -1);
    });
  }

  private readWord(text: string, from: number): number {
    let at = from;
    while (at < text.length && isInWord(text.charCodeAt(at))) at++;
    this.token += text.slice(from, at);
    this.position += at - from;
    if (at < text.length) this.closeWord();
    return at;
  }

  private closeWord(): void {
    const word = this.token;
    if (NUMBER.test(word)) this.store(this.toNumber(word));
    else if (WORDS.has(word)) {
      if (word < "a") this.repairs.add("read Python's True, False or None");
      this.store(WORDS.get(word));
    } else {
      this.position -= word.length;
      this.refuse("a JSON value", word);
      return;
    }
    this.closeValue();
  }

  private closeValue(): void {
    this.expecting = this.container ? "comma" : "nothing";
    this.counts(1);
  }

  /** Whether this many more values are within the limit. */
  private counts(values: number): boolean {
    if ((this.valueCount += values) <= this.maxValues) return true;
    const message = `The JSON holds more than ${this.maxValues} values.`;
    this.stop({ ok: false, kind: "too_large", message, limit: "values" });
    return false;
  }

  private store(value: unknown): void {
    const { container, key } = this;
    if (!container) this.value = value;
    // Elements get a store of their own, which the engine can keep fast.
    else if (Array.isArray(container)) container[key as number] = value;
    else if (key !== "__proto__") container[key] = value;
    else {
      const own = { writable: true, enumerable: true, configurable: true };
      Object.defineProperty(container, key, { value, ...own });
    }
  }

  private refuse(expected: string, found: string): true {
    this.stop(malformed(`${expected} at position ${this.position}`, found));
    return true;
  }

  private stop(fault: JsonFault): void {
    this.fault = fault;
    this.expecting = "nothing";
  }
}

function isBlank(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09;
}

/** Letters, digits, `+`, `-` and `.`. */
function isInWord(code: number): boolean {
  if (code <= 0x39) return code >= 0x2b && code !== 0x2c && code !== 0x2f;
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

function isHighSurrogate(code: number): boolean {
  return code >= 0xd800 && code <= 0xdbff;
}

export function cutOff(): JsonFault {
  const message = "The JSON was cut off before its end. Send it again in full.";
  return { ok: false, kind: "truncated", message };
}

export function malformed(expected: string, found: string): JsonFault {
  const shown = JSON.stringify(found.slice(0, 40));
  const message = `Not valid JSON: expected ${expected}, got ${shown}.`;
  return { ok: false, kind: "invalid_json", message };
}
