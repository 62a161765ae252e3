import { isJsonObject, type Json, type JsonObject } from "../../model/json.js";
import { escapeSeparators, literal, valueKey } from "./code.js";

export interface Layout {
  syntax: "typescript" | "json";
  width: number;
  indent: string;
  /** The columns that one indent takes up. */
  indentWidth: number;
  /** What stands inside the braces of an object on one line. */
  padding: string;
}

const TYPESCRIPT: Layout = {
  syntax: "typescript",
  width: 100,
  indent: "  ",
  indentWidth: 2,
  padding: " ",
};

/**
 * Prints data, keeping on one line whatever fits. For JSON, which can hide
 * nothing from Prettier, the result is what Prettier would print.
 * `taken` is the columns of the first line that other text has.
 */
export function printData(value: Json, layout = TYPESCRIPT, taken = 0): string {
  return new DataPrinter(layout).print(value, 0, taken);
}

/** Past this many characters, checking a list as code takes the compiler too much memory. */
const MAX_CHECKED = 20_000;

/**
 * A list with a line an item. Each is cast, or the compiler would compare every
 * item's type with every other's, for minutes, and give up near a thousand.
 * A large list is JSON text, which the compiler does not look into.
 */
export function printRows(items: Json[], margin = "\n"): string {
  const texts = items.map((item) => JSON.stringify(item));
  const size = texts.reduce((sum, { length }) => sum + length, 0);
  const row = size > MAX_CHECKED ? asText : asCode;
  const rows = texts.map((text) => `${margin}  ${row(text)},`);
  return `[${escapeSeparators(rows.join(""))}${margin}]`;
}

// In code, a plain `__proto__` key would set the prototype.
const asCode = (json: string): string =>
  `${json.replace(/([{,])"__proto__":/g, '$1["__proto__"]:')} as never`;

const asText = (json: string): string =>
  `/* @__PURE__ */ JSON.parse('${json.replace(/['\\]/g, "\\$&")}') as never`;

/** A longer catalog gets a line a tool in code. `catalog.json` is the one for reading. */
const MAX_LAID_OUT = 128;

/** How deep an envelope holds its schema. */
const MAX_ROOT_DEPTH = 4;
const printed = new WeakMap<JsonObject, Map<string, string>>();

class DataPrinter {
  readonly #layoutKey: string;
  readonly #layout: Layout;
  readonly #isJson: boolean;
  /** The same few keys and words make up most of a catalog. */
  readonly #keys = new Map<string, string>();
  readonly #scalars = new Map<Json, string>();
  readonly #margins: string[] = [];
  /** A type that several tools use is one schema in all of them. */
  readonly #last = new Map<
    Json,
    { depth: number; room: number; text: string }
  >();

  constructor(layout: Layout) {
    this.#layout = layout;
    this.#layoutKey = JSON.stringify(layout);
    this.#isJson = layout.syntax === "json";
  }

  print(value: Json, depth: number, taken: number): string {
    if (typeof value !== "object" || value === null) return this.#scalar(value);
    const { width, indentWidth } = this.#layout;
    const room = Math.max(2, width - depth * indentWidth - taken);
    const last = this.#last.get(value);
    if (last?.depth === depth && last.room === room) return last.text;
    const text =
      this.#roomAfter(value, room) >= 0
        ? this.#oneLine(value)
        : Array.isArray(value)
          ? this.#array(value, depth)
          : this.#remembered(value, depth);
    if (isSchema(value)) this.#last.set(value, { depth, room, text });
    return text;
  }

  /** A tool's schema is often the same object in other catalogs, and in the next watched run. */
  #remembered(value: JsonObject, depth: number): string {
    if (depth > MAX_ROOT_DEPTH || value.type !== "object")
      return this.#object(value, depth);
    const texts = printed.get(value) ?? new Map<string, string>();
    const key = `${this.#layoutKey}${depth}`;
    if (!texts.has(key))
      printed.set(value, texts.set(key, this.#object(value, depth)));
    return texts.get(key)!;
  }

  #object(value: JsonObject, depth: number): string {
    const names = Object.keys(value);
    const margin = this.#margin(depth + 1);
    let text = "{";
    for (let i = 0; i < names.length; i++) {
      const key = this.#key(names[i]!);
      const comma = this.#comma(i, names.length);
      text +=
        margin +
        key +
        this.print(value[names[i]!]!, depth + 1, key.length + comma.length) +
        comma;
    }
    return `${text}${this.#margin(depth)}}`;
  }

  #array(items: Json[], depth: number): string {
    if (
      !this.#isJson &&
      items.length > MAX_LAID_OUT &&
      items.every(isJsonObject)
    )
      return printRows(items, this.#margin(depth));
    const { width, indentWidth } = this.#layout;
    const isFilled = items.every(this.#isJson ? isNumber : isNumberOrString);
    let column = Infinity;
    const parts = items.map((item, i) => {
      const comma = this.#comma(i, items.length);
      const part = this.print(item, depth + 1, comma.length) + comma;
      const sharesLine = isFilled && column + 1 + part.length <= width;
      column =
        (sharesLine ? column + 1 : (depth + 1) * indentWidth) + part.length;
      // Joining gives flat text, whose pieces the garbage collector need not keep.
      return [sharesLine ? " " : this.#margin(depth + 1), part].join("");
    });
    return `[${parts.join("")}${this.#margin(depth)}]`;
  }

  /** Stops as soon as the room runs out, so each value costs one line's work. */
  #roomAfter(value: Json, room: number): number {
    if (room < 0 || (typeof value === "string" && value.length > room))
      return -1;
    if (typeof value !== "object" || value === null)
      return room - this.#scalar(value).length;
    if (Array.isArray(value)) {
      if (isTable(value)) return -1;
      for (let i = 0; i < value.length && room >= 0; i++)
        room = this.#roomAfter(value[i]!, room - 2);
      return value.length > 0 ? room : room - 2;
    }
    let ends = 2;
    for (const name in value) {
      room = this.#roomAfter(value[name]!, room - this.#key(name).length - 2);
      if (room < 0) return room;
      ends = this.#layout.padding.length * 2;
    }
    return room - ends;
  }

  #oneLine(value: Json): string {
    if (typeof value !== "object" || value === null) return this.#scalar(value);
    let text = "";
    if (Array.isArray(value)) {
      for (const item of value) text += (text && ", ") + this.#oneLine(item);
      return `[${text}]`;
    }
    for (const name in value)
      text += (text && ", ") + this.#key(name) + this.#oneLine(value[name]!);
    const { padding } = this.#layout;
    return text ? `{${padding}${text}${padding}}` : "{}";
  }

  #comma(index: number, count: number): string {
    return index < count - 1 || !this.#isJson ? "," : "";
  }

  #margin(depth: number): string {
    return (this.#margins[depth] ??= `\n${this.#layout.indent.repeat(depth)}`);
  }

  #key(name: string): string {
    let text = this.#keys.get(name);
    if (!text)
      this.#keys.set(
        name,
        (text = `${this.#isJson ? literal(name) : valueKey(name)}: `),
      );
    return text;
  }

  #scalar(value: Json): string {
    let text = this.#scalars.get(value);
    if (!text) this.#scalars.set(value, (text = literal(value)));
    return text;
  }
}

const isNumber = (item: Json): boolean => typeof item === "number";
const isNumberOrString = (item: Json): boolean =>
  typeof item === "number" || typeof item === "string";

function isSchema(value: Json): boolean {
  const { type, anyOf } = value as JsonObject;
  return !!(type ?? anyOf);
}

/** Prettier gives a line each to several arrays, or objects, of several entries. */
function isTable(items: Json[]): boolean {
  if (items.length < 2 || typeof items[0] !== "object") return false;
  const isRow = (item: Json) =>
    typeof item === "object" &&
    item !== null &&
    Array.isArray(item) === Array.isArray(items[0]) &&
    Object.keys(item).length > 1;
  return items.every(isRow);
}
