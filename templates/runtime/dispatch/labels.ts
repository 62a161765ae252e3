import { platform } from "../decode/platform.js";

const LONGEST_VALUE = 80;
const ITEMS_SHOWN = 5;

/**
 * Fills a label from arguments that are still growing. A value that has passed
 * the limit is never read again, so each update takes constant time.
 */
export function labeller(template: string): (args: unknown) => string {
  const pieces = template.split(/\{([^{}]+)\}/);
  const slots = pieces.flatMap((path, at) =>
    at % 2 ? [{ at, path: path.split("."), text: "" }] : [],
  );
  for (const { at } of slots) pieces[at] = "…";
  let label = pieces.join("");
  return (args) => {
    for (const slot of slots) {
      if (slot.text.length > LONGEST_VALUE) continue;
      const text = show(slot.path.reduce(property, args));
      if (text === slot.text) continue;
      slot.text = text;
      pieces[slot.at] = oneLine(text) || "…";
      label = pieces.join("");
    }
    return label;
  };
}

/** Also looks inside `{ value }`, the strict form of a nullable optional. */
function property(owner: unknown, key: string): unknown {
  if (typeof owner !== "object" || owner === null) return undefined;
  const record = owner as Record<string, unknown>;
  return record[key] ?? (record["value"] as typeof record | null)?.[key];
}

function show(value: unknown): string {
  const inner = property(value, "value") ?? value;
  const list = inner instanceof Set ? [...inner] : inner;
  if (!Array.isArray(list)) return scalar(list);
  const items = list.slice(0, ITEMS_SHOWN).map(scalar).filter(Boolean);
  if (items.length > 0 && list.length > ITEMS_SHOWN) items.push("…");
  return items.join(", ");
}

function scalar(value: unknown): string {
  if (typeof value === "string") return value;
  if (/^(number|bigint|boolean)$/.test(typeof value)) return String(value);
  // Parsed arguments hold a `Date` or a `URL` where the model sent a string.
  const isParsed = value instanceof Date || value instanceof platform.URL;
  return isParsed ? String((value as Date).toJSON()) : "";
}

/** The model wrote the text, and a terminal may print it. */
function oneLine(text: string): string {
  const kept = text.slice(0, LONGEST_VALUE).replace(/\p{Cs}/gu, "");
  const line = kept.replace(/[\p{Cc}\s\u202a-\u202e\u2066-\u2069]+/gu, " ");
  return line.trim() + (text.length > LONGEST_VALUE ? "…" : "");
}
