import type { ToolResult } from "../dispatch/calls.js";
import { verbatim, type Projection } from "./projection.js";
import { content, isContent, type ContentPart } from "./content.js";
import type { AnyTools, ResultLimits } from "../dispatch/options.js";
import { toBase64 } from "../decode/values/bytes.js";
import { writeJson, type Json } from "./json.js";
import { wellFormed } from "./json-buffer.js";
import type { ToolTable } from "../dispatch/table.js";

/** A part of a `content()` result, with its bytes as base64. */
export type ResultPart = ContentPart<string>;

/** What the model sees of a result, in each form that a provider may take. */
export interface Rendered {
  /** Never blank. For `content()`, what a text-only API is sent. */
  text: string;
  /** `text` is JSON, and not a string's own words, a cut or a note. */
  isJson?: true;
  /** Only for `content()`. Never empty, and no text in it is blank. */
  parts?: ResultPart[];
}

export const NOTHING = "The call finished and returned nothing.";

export function renderResult(
  table: ToolTable,
  result: ToolResult<AnyTools>,
  limits?: ResultLimits,
): Rendered {
  if (result.ok === false) {
    return plain(cut(result.error.message, limitOf(limits)));
  }
  if (result.value !== undefined) {
    return renderValue(result.value, table.get(result.name)?.result, limits);
  }
  // A copy of a result has only its output, which is already projected.
  const { output, isContent: hasParts } = result;
  const parts = hasParts && Array.isArray(output) && (output as ResultPart[]);
  return renderValue(parts ? content(...parts) : output, verbatim, limits);
}

const limitOf = (limits?: ResultLimits) => limits?.maxResultLength ?? 200_000;

/** Without a projection, all of the value is shown. Never throws. */
export function renderValue(
  value: unknown,
  projection: Projection | undefined,
  limits?: ResultLimits,
): Rendered {
  const limit = limitOf(limits);
  try {
    if (isContent(value)) return renderParts(value.parts, limit);
    // A string, or what becomes one, is shown without its quotes.
    const isWords = typeof value === "string" && value.trim() !== "";
    if (isWords) return plain(cut(value, limit));
    const { text } = writeJson(value, projection ?? "any", limit);
    if (text === "") return plain(NOTHING);
    const words = text[0] === '"' ? (JSON.parse(text) as string) : "";
    if (words.trim() !== "") return plain(cut(words, limit));
    return text.length > limit
      ? plain(cut(text, limit))
      : { text, isJson: true };
  } catch {
    return plain("The call finished, but its result could not be read.");
  }
}

/** For an API that takes a value in place of text. */
export function jsonOf({ text, isJson }: Rendered): Json {
  return isJson ? (JSON.parse(text) as Json) : text;
}

/** A part as text, for a provider that does not take its kind. */
export function partText(part: ResultPart): string {
  if (part.type === "text") return part.text;
  if (part.type === "document") {
    const source = part.source ? ` (${part.source})` : "";
    return `${part.title}${source}\n${part.text}`;
  }
  const what = part.type === "image" ? "An image" : `The file "${part.title}"`;
  return `[${what} (${part.mediaType}) was left out: it cannot be sent here.]`;
}

function renderParts(given: readonly ContentPart[], limit: number): Rendered {
  const parts: ResultPart[] = [];
  let room = limit;
  for (const part of given) {
    if ("data" in part) {
      const { data } = part;
      const base64 = typeof data === "string" ? data : toBase64(data);
      parts.push({ ...part, data: base64 });
    } else if (room >= 0) {
      const text = cut(part.text, room, limit);
      room -= part.text.length;
      if (text.trim()) parts.push({ ...part, text });
    }
  }
  if (parts.length === 0) parts.push({ type: "text", text: NOTHING });
  return { ...plain(wellFormed(parts.map(partText).join("\n\n"))), parts };
}

function plain(text: string): Rendered {
  return { text };
}

function cut(text: string, room: number, limit = room): string {
  if (text.length <= room) return wellFormed(text);
  const kept = text.slice(0, room).replace(/[\ud800-\udbff]$/, "");
  return `${wellFormed(kept)}\n[Cut: the result is over ${limit} characters.]`;
}
