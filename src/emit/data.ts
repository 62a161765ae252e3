import type { Json } from "../model/json.js";
import { literal, valueKey } from "./code.js";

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
 */
export function printData(root: Json, layout = TYPESCRIPT, taken = 0): string {
  const { width, indent, indentWidth, padding } = layout;
  const isJson = layout.syntax === "json";

  const keys = new Map<string, string>();
  const keyText = (key: string): string => {
    let text = keys.get(key);
    if (!text)
      keys.set(
        key,
        (text = `${isJson ? JSON.stringify(key) : valueKey(key)}: `),
      );
    return text;
  };

  /** Gives up as soon as the room runs out, so each value costs one line's work. */
  const oneLine = (value: Json, room: number): string | undefined => {
    if (typeof value !== "object" || value === null) {
      const text =
        typeof value === "string" && value.length > room
          ? undefined
          : literal(value);
      return text && text.length <= room ? text : undefined;
    }
    const isArray = Array.isArray(value);
    if (isArray && isTable(value)) return undefined;
    let text = "";
    for (const key in value) {
      if (text) text += ", ";
      if (!isArray) text += keyText(key);
      const part = oneLine(
        (value as Record<string, Json>)[key]!,
        room - text.length,
      );
      if (part === undefined) return undefined;
      text += part;
    }
    text = isArray
      ? `[${text}]`
      : text
        ? `{${padding}${text}${padding}}`
        : "{}";
    return text.length <= room ? text : undefined;
  };

  const print = (
    value: Json,
    depth: number,
    margin: string,
    taken: number,
  ): string => {
    if (typeof value !== "object" || value === null) return literal(value);
    const line = oneLine(
      value,
      Math.max(2, width - depth * indentWidth - taken),
    );
    if (line !== undefined) return line;
    const inner = margin + indent;
    const isArray = Array.isArray(value);
    const names = Object.keys(value);
    const last = isJson ? "" : ",";
    const isFilled =
      isArray &&
      value.every(
        (item) =>
          typeof item === "number" || (!isJson && typeof item === "string"),
      );
    let [text, column] = ["", Infinity];
    for (let i = 0; i < names.length; i++) {
      const key = isArray ? "" : keyText(names[i]!);
      const comma = i < names.length - 1 ? "," : last;
      const part = print(
        (value as Record<string, Json>)[names[i]!]!,
        depth + 1,
        inner,
        key.length + comma.length,
      );
      const size = key.length + part.length + comma.length;
      const sharesLine = isFilled && column + 1 + size <= width;
      column = sharesLine
        ? column + 1 + size
        : (depth + 1) * indentWidth + size;
      text += (sharesLine ? " " : inner) + key + part + comma;
    }
    return isArray ? `[${text}${margin}]` : `{${text}${margin}}`;
  };
  return print(root, 0, "\n", taken);
}

/** Prettier gives a line each to several arrays, or objects, of several entries. */
function isTable(items: Json[]): boolean {
  const isRow = (item: Json) =>
    typeof item === "object" &&
    item !== null &&
    Array.isArray(item) === Array.isArray(items[0]) &&
    Object.keys(item).length > 1;
  return items.length > 1 && items.every(isRow);
}
