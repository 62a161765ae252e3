import { toBase64 } from "../decode/bytes.js";
import { layoutOf, type Field, type Layout } from "./layout.js";
import { verbatim, type Projection } from "./projection.js";
import { quoteJson } from "./strings.js";

export type Json =
  string | number | boolean | null | Json[] | { [key: string]: Json };

type Properties = Record<string, unknown>;

/** Deeper values would overflow the stack of whatever sends them. */
const MAX_DEPTH = 500;
const ERROR_KEYS = ["name", "message"];
const BOXED = ["String", "Number", "Boolean", "BigInt"];

export interface JsonText {
  /** Empty for `undefined`. Past the limit it is still JSON, with parts missing. */
  text: string;
  /** Words such as "[Circular]" stand for a value that JSON has no form for. */
  hasStandIns: boolean;
}

/**
 * What a projection shows of any value, as JSON text. Writing stops once the
 * text is longer than `maxLength`, so the work is bounded.
 */
export function writeJson(
  value: unknown,
  projection: Projection,
  maxLength: number,
): JsonText {
  return new JsonWriter(value, layoutOf(projection), maxLength).run();
}

/** Parsed arguments as JSON again, with a `Map` or a `bigint` as the model sends it. */
export function toJson(value: unknown): Json {
  return JSON.parse(
    writeJson(value, verbatim, Infinity).text || "null",
  ) as Json;
}

/** The keys that each object hides where its type is declared. */
type HiddenKeys = Map<object, string[]>;

class JsonWriter {
  text = "";
  hasStandIns = false;
  private readonly root: unknown;
  private readonly rootLayout: Layout;
  private readonly limit: number;
  /** Given to a writer that only looks for hidden keys, and skips undeclared data. */
  private readonly found: HiddenKeys | undefined;
  private hiddenKeys: HiddenKeys | undefined;
  private readonly ancestors: object[] = [];

  constructor(
    root: unknown,
    layout: Layout,
    limit: number,
    found?: HiddenKeys,
  ) {
    this.root = root;
    this.rootLayout = layout;
    this.limit = limit;
    this.found = found;
  }

  run(): this {
    this.write("", this.root, this.rootLayout);
    return this;
  }

  /** Writes `before` and the value, or neither if JSON leaves such a value out. */
  private write(before: string, value: unknown, layout: Layout): boolean {
    if (layout.isRejection && !isExposed(value)) value = "It failed.";
    if (typeof value === "string") this.string(before, value);
    else if (typeof value === "number") {
      if (Number.isFinite(value)) this.text += before + value;
      else this.standIn(before, String(value));
    } else if (typeof value === "boolean") {
      this.text += before + (value ? "true" : "false");
    } else if (value === null) this.text += `${before}null`;
    else if (typeof value === "object")
      return this.enter(before, value, layout);
    else if (typeof value === "bigint") this.string(before, String(value));
    else return false;
    return true;
  }

  private string(before: string, value: string): void {
    const kept =
      value.length > this.limit ? value.slice(0, this.limit + 1) : value;
    this.text += before + quoteJson(kept);
  }

  private standIn(before: string, words: string): true {
    this.hasStandIns = true;
    this.string(before, words);
    return true;
  }

  private enter(before: string, value: object, layout: Layout): boolean {
    const { ancestors, text } = this;
    if (ancestors.includes(value)) return this.standIn(before, "[Circular]");
    if (ancestors.length >= MAX_DEPTH)
      return this.standIn(before, "[Too deep]");
    ancestors.push(value);
    try {
      return this.object(before, value, layout);
    } catch {
      this.text = text;
      return this.standIn(before, "[Unreadable]");
    } finally {
      ancestors.pop();
    }
  }

  private object(before: string, value: object, layout: Layout): boolean {
    const { toJSON } = value as Properties;
    if (toJSON === undefined && !layout.isRejection) {
      if (Array.isArray(value)) return this.list(before, value, layout);
      if (Object.getPrototypeOf(value) === Object.prototype) {
        const own = layout.narrow(value);
        return this.record(
          before,
          value as Properties,
          Object.keys(value),
          own,
        );
      }
    }
    // Unlike `instanceof`, the tag holds for values from another realm.
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === "Uint8Array" || tag === "ArrayBuffer") {
      const bytes = new Uint8Array(value as ArrayBuffer);
      const base64 = toBase64(bytes.subarray(0, this.limit + 3));
      return this.write(before, base64, layout);
    }
    if (tag === "Error" || value instanceof Error || layout.isRejection) {
      return this.error(before, value as Properties, layout);
    }
    const shown: unknown =
      typeof toJSON === "function" ? toJSON.call(value) : value;
    if (tag === "Date" && shown === null) {
      return this.standIn(before, "Invalid Date");
    }
    if (shown !== value) return this.write(before, shown, layout);
    if (tag === "Map") return this.map(before, value as never, layout);
    if (tag === "Set" || tag === "Array") {
      return this.list(before, value as Iterable<unknown>, layout);
    }
    if (tag.endsWith("Array")) {
      return this.list(before, value as Iterable<unknown>, layoutOf("any"));
    }
    if (tag === "RegExp") return this.write(before, String(value), layout);
    if (BOXED.includes(tag)) return this.write(before, value.valueOf(), layout);
    if (tag !== "Object" && Object.keys(value).length === 0) {
      return this.standIn(before, `[${tag}]`);
    }
    const own = layout.narrow(value);
    return this.record(
      before,
      value as Properties,
      instanceKeys(value, own),
      own,
    );
  }

  /** Its stack, cause and other fields often hold requests and credentials. */
  private error(before: string, error: Properties, layout: Layout): boolean {
    if (layout.isRejection) {
      return this.record(before, error, ERROR_KEYS, layoutOf("any"));
    }
    const own = layout.narrow(error);
    const declared = Object.keys(error).filter((key) => own.fields.has(key));
    const keys = [...new Set([...ERROR_KEYS, ...declared])];
    return this.record(before, error, keys, own);
  }

  private map(
    before: string,
    map: Map<unknown, unknown>,
    layout: Layout,
  ): boolean {
    const values = layout.part("values") ?? layout.part("rest");
    if (!values || [...map.keys()].some((key) => Object(key) === key)) {
      return this.list(before, map, layout);
    }
    let separator = "";
    this.text += `${before}{`;
    for (const [key, value] of map) {
      if (this.text.length > this.limit) break;
      const name = String(key);
      if (layout.fields.has(name) && !layout.fields.get(name)?.layout) continue;
      const label = `${separator}${quoteJson(name)}:`;
      if (this.write(label, value, values)) separator = ",";
    }
    this.text += "}";
    return true;
  }

  private list(before: string, items: Iterable<unknown>, layout: Layout): true {
    const { arity } = layout;
    // An array passes for a `Record<string, any>`.
    const others =
      layout.part(arity) ?? (arity ? undefined : layout.part("rest"));
    let index = 0;
    this.text += `${before}[`;
    for (const item of items) {
      const own = index < arity ? layout.part(index) : others;
      if (!own || this.text.length > this.limit) break;
      const separator = index++ > 0 ? "," : "";
      if (!this.write(separator, item, own)) this.text += `${separator}null`;
    }
    this.text += "]";
    return true;
  }

  private record(
    before: string,
    value: Properties,
    keys: readonly string[],
    layout: Layout,
  ): true {
    const { limit } = this;
    let isEmpty = true;
    this.found?.set(value, [
      ...(this.found.get(value) ?? []),
      ...layout.hidden,
    ]);
    for (let i = 0; i < keys.length && this.text.length <= limit; i++) {
      const key = keys[i] as string;
      const field = layout.fieldAt(i, key);
      const below = field.isDeclared
        ? field.layout
        : this.undeclared(value, field, layout);
      if (!below) continue;
      const label: string = isEmpty ? before + field.first : field.later;
      try {
        if (this.write(label, value[key], below)) isEmpty = false;
      } catch {
        this.standIn(label, "[Unreadable]");
        isEmpty = false;
      }
    }
    this.text += isEmpty ? `${before}{}` : "}";
    return true;
  }

  /** The layout of a property that only an index signature or `unknown` passes on. */
  private undeclared(
    owner: Properties,
    { key, layout }: Field,
    { isAny }: Layout,
  ): Layout | undefined {
    if (!layout || (this.found && layout.isAny)) return undefined;
    if (key === "reason" && isAny && this.isSettled(owner)) {
      return layoutOf("rejection");
    }
    if (this.found || !this.rootLayout.hiddenBelow.has(key)) return layout;
    // The same object may also stand where its type is declared, and hide the key.
    if (!this.hiddenKeys) {
      const { root, rootLayout, limit } = this;
      this.hiddenKeys = new Map();
      new JsonWriter(root, rootLayout, limit, this.hiddenKeys).run();
    }
    return this.hiddenKeys.get(owner)?.includes(key) ? undefined : layout;
  }

  /** Tells what `Promise.allSettled` made from, say, a rejected order. */
  private isSettled(value: Properties): boolean {
    const { status, reason } = value;
    if (status !== "rejected") return false;
    if (reason instanceof Error) return true;
    const holder = this.ancestors[this.ancestors.length - 2];
    const isLikely = typeof reason === "object" || Array.isArray(holder);
    return isLikely && Object.keys(value).length === 2;
  }
}

/** An instance's own keys, then the declared getters of its class. */
function instanceKeys(value: object, layout: Layout): string[] {
  const keys = Object.keys(value);
  for (const key of layout.fields.keys()) {
    const isOwn = Object.prototype.hasOwnProperty.call(value, key);
    if (!isOwn && key in value && !(key in Object.prototype)) keys.push(key);
  }
  return keys;
}

function isExposed(reason: unknown): boolean {
  return (reason as { expose?: unknown } | null | undefined)?.expose === true;
}
