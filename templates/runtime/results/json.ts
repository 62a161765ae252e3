import { toBase64 } from "../decode/values/bytes.js";
import { layoutOf, type Field, type Layout } from "./layout.js";
import { verbatim, type Projection } from "./projection.js";
import {
  errorFields,
  isExposed,
  isSettled,
  UNREADABLE,
  withGetters,
  type Properties,
} from "./instances.js";
import { takeBuffer } from "./json-buffer.js";

export type Json =
  string | number | boolean | null | Json[] | { [key: string]: Json };

/** Deeper values would overflow the stack of whatever sends them. */
const MAX_DEPTH = 500;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const COMMA = 0x2c;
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
export function toJson(value: unknown, shown: Projection = verbatim): Json {
  return JSON.parse(writeJson(value, shown, Infinity).text || "null") as Json;
}

/** The keys that each object hides where its type is declared. */
type HiddenKeys = Map<object, string[]>;

class JsonWriter {
  private hasStandIns = false;
  private readonly out = takeBuffer();
  private readonly root: unknown;
  private readonly rootLayout: Layout;
  private readonly maxLength: number;
  /** A character takes at most three bytes. */
  private readonly maxSize: number;
  /** Given to a writer that only looks for hidden keys, and skips undeclared data. */
  private readonly found: HiddenKeys | undefined;
  private hiddenKeys: HiddenKeys | undefined;
  private readonly ancestors: object[] = [];

  constructor(
    root: unknown,
    layout: Layout,
    maxLength: number,
    found?: HiddenKeys,
  ) {
    this.root = root;
    this.rootLayout = layout;
    this.maxLength = maxLength;
    this.maxSize = maxLength * 3;
    this.found = found;
  }

  run(): JsonText {
    this.write(this.root, this.rootLayout);
    return { text: this.out.toText(), hasStandIns: this.hasStandIns };
  }

  /** False if JSON leaves such a value out. */
  private write(given: unknown, layout: Layout): boolean {
    const { out, maxLength } = this;
    const value =
      layout.isRejection && !isExposed(given) ? "It failed." : given;
    if (typeof value === "string") {
      out.string(
        value.length > maxLength ? value.slice(0, maxLength + 1) : value,
      );
    } else if (typeof value === "number") {
      if (Number.isFinite(value)) out.ascii(`${value}`);
      else this.standIn(String(value));
    } else if (typeof value === "boolean") out.ascii(value ? "true" : "false");
    else if (value === null) out.ascii("null");
    else if (typeof value === "object") return this.enter(value, layout);
    else if (typeof value === "bigint") out.string(String(value));
    else return false;
    return true;
  }

  private standIn(words: string): true {
    this.hasStandIns = true;
    this.out.string(words);
    return true;
  }

  private enter(value: object, layout: Layout): boolean {
    const { ancestors, out } = this;
    const { size } = out;
    for (let i = 0; i < ancestors.length; i++) {
      if (ancestors[i] === value) return this.standIn("[Circular]");
    }
    if (ancestors.length >= MAX_DEPTH) return this.standIn("[Too deep]");
    ancestors.push(value);
    try {
      const { toJSON, constructor } = value as Properties;
      if (toJSON === undefined && !layout.isRejection) {
        if (Array.isArray(value)) return this.list(value, layout);
        if (constructor === Object) {
          return this.record(value as Properties, layout.narrow(value), value);
        }
      }
      return this.instance(value, toJSON, layout);
    } catch {
      out.size = size;
      return this.standIn("[Unreadable]");
    } finally {
      ancestors.pop();
    }
  }

  private instance(value: object, toJSON: unknown, layout: Layout): boolean {
    // Unlike `instanceof`, the tag holds for values from another realm.
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === "Uint8Array" || tag === "ArrayBuffer") {
      const bytes = new Uint8Array(value as ArrayBuffer);
      return this.write(
        toBase64(bytes.subarray(0, this.maxLength + 3)),
        layout,
      );
    }
    if (tag === "Error" || value instanceof Error || layout.isRejection) {
      const own = layout.isRejection ? layoutOf("any") : layout.narrow(value);
      return this.record(errorFields(value, own), own, value);
    }
    const shown: unknown =
      typeof toJSON === "function" ? toJSON.call(value) : value;
    if (tag === "Date" && shown === null) return this.standIn("Invalid Date");
    if (shown !== value) return this.write(shown, layout);
    if (tag === "Map") return this.map(value as Map<unknown, unknown>, layout);
    if (tag === "Set") return this.list([...(value as Set<unknown>)], layout);
    if (tag.endsWith("Array")) {
      const items = tag === "Array" ? layout : layoutOf("any");
      return this.list(value as unknown[], items);
    }
    if (tag === "RegExp") return this.write(String(value), layout);
    if (BOXED.includes(tag)) return this.write(value.valueOf(), layout);
    if (tag !== "Object" && Object.keys(value).length === 0) {
      return this.standIn(`[${tag}]`);
    }
    const own = layout.narrow(value);
    return this.record(withGetters(value, own), own, value);
  }

  private map(map: Map<unknown, unknown>, layout: Layout): true {
    const { out } = this;
    const values = layout.part("values") ?? layout.part("rest");
    if (!values || [...map.keys()].some((key) => Object(key) === key)) {
      return this.list([...map], layout);
    }
    const start = out.size;
    for (const [key, value] of map) {
      const { size } = out;
      if (size > this.maxSize) break;
      const field = layout.fields.get(String(key));
      if (field && !field.layout) continue;
      out.byte(size === start ? OPEN_OBJECT : COMMA);
      out.key(String(key));
      if (!this.write(value, values)) out.size = size;
    }
    if (out.size === start) out.byte(OPEN_OBJECT);
    out.byte(CLOSE_OBJECT);
    return true;
  }

  private list(items: ArrayLike<unknown>, layout: Layout): true {
    const { out, maxSize } = this;
    const { arity, items: others } = layout;
    out.byte(OPEN_LIST);
    for (let i = 0; i < items.length && out.size <= maxSize; i++) {
      const own = i < arity ? layout.part(i) : others;
      if (!own) break;
      if (i > 0) out.byte(COMMA);
      if (!this.write(items[i], own)) out.ascii("null");
    }
    out.byte(CLOSE_LIST);
    return true;
  }

  /** `source` is the object itself, where `value` is a copy of some of it. */
  private record(value: Properties, layout: Layout, source: object): true {
    const { out, maxSize, found } = this;
    const start = out.size;
    let position = 0;
    found?.set(source, [...(found.get(source) ?? []), ...layout.hidden]);
    for (const key in value) {
      const { size } = out;
      if (size > maxSize) break;
      const field = layout.fieldAt(position++, key);
      const { label } = field;
      const below = label
        ? field.layout
        : this.undeclared(value, source, field, layout);
      if (!below) continue;
      let item: unknown;
      try {
        item = value[key];
      } catch {
        item = UNREADABLE;
      }
      const before = size === start ? OPEN_OBJECT : COMMA;
      if (label) out.label(before, label);
      else {
        out.byte(before);
        out.key(key);
      }
      if (!this.write(item, below)) out.size = size;
    }
    if (out.size === start) out.byte(OPEN_OBJECT);
    out.byte(CLOSE_OBJECT);
    return true;
  }

  /** The layout of a property that only an index signature or `unknown` passes on. */
  private undeclared(
    value: Properties,
    source: object,
    { key, layout }: Field,
    { isAny }: Layout,
  ): Layout | undefined {
    if (!layout || (this.found && layout.isAny)) return undefined;
    if (!Object.prototype.hasOwnProperty.call(value, key)) return undefined;
    if (key === "reason" && isAny) {
      const holder = this.ancestors[this.ancestors.length - 2];
      if (isSettled(value, holder)) return layoutOf("rejection");
    }
    if (this.found || !this.rootLayout.hiddenBelow.has(key)) return layout;
    // The same object may also stand where its type is declared, and hide the key.
    if (!this.hiddenKeys) {
      const { root, rootLayout, maxLength } = this;
      this.hiddenKeys = new Map();
      new JsonWriter(root, rootLayout, maxLength, this.hiddenKeys).run();
    }
    return this.hiddenKeys.get(source)?.includes(key) ? undefined : layout;
  }
}
