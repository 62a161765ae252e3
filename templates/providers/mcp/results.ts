import { platform } from "../../runtime/decode/platform.js";
import type { ToolResult } from "../../runtime/dispatch/calls.js";
import type { AnyTools, ResultLimits } from "../../runtime/dispatch/options.js";
import type { ToolTable } from "../../runtime/dispatch/table.js";
import { writeJson, type Json } from "../../runtime/results/json.js";
import {
  partText,
  renderResult,
  type ResultPart,
} from "../../runtime/results/text.js";
import type { CallToolResult, CatalogTool, ContentBlock } from "./protocol.js";

/** The generated catalog, and the tools whose result stands in `{ result }`. */
export interface Served {
  table: ToolTable;
  tools: readonly CatalogTool[];
  wrapped: readonly string[];
}

export interface MessageLimits extends ResultLimits {
  /** The size of a whole result. 10,000,000 by default, and none over HTTP. */
  maxResultBytes?: number | undefined;
}

/** The SDK closes a stdio connection on a message of 10 MiB. */
const MAX_STDIO_BYTES = 10_000_000;

export function toCallResult(
  served: Served,
  result: ToolResult<AnyTools>,
  limits: MessageLimits,
): CallToolResult {
  const message = withStructure(served, result, limits);
  const { maxResultBytes = MAX_STDIO_BYTES } = limits;
  if (maxResultBytes === Infinity) return message;
  const text = JSON.stringify(message);
  if (text.length * 3 <= maxResultBytes) return message;
  const { length } = new platform.TextEncoder().encode(text);
  if (length <= maxResultBytes) return message;
  return withNote(
    `The call finished, but its result of ${length} bytes is over the limit of ${maxResultBytes}, so it was not sent.`,
  );
}

function withStructure(
  { table, tools, wrapped }: Served,
  result: ToolResult<AnyTools>,
  limits: ResultLimits,
): CallToolResult {
  const { text, parts } = renderResult(table, result, limits);
  const content = (parts ?? [{ type: "text", text }]).map(toBlock);
  if (result.ok === false) return { content, isError: true };
  const { name, value } = result;
  if (!tools.find((tool) => tool.name === name)?.outputSchema) {
    return { content };
  }
  // Some hosts show the model this form, so the same limit holds. But clients
  // refuse structured content that breaks the schema, as a cut would.
  const { maxResultLength = 200_000 } = limits;
  const projection = table.get(name)?.result ?? "any";
  const written = writeJson(value, projection, maxResultLength);
  if (!written.hasStandIns && written.text.length <= maxResultLength) {
    const json = JSON.parse(written.text || "null") as Json;
    if (wrapped.includes(name))
      return { content, structuredContent: { result: json } };
    if (written.text.startsWith("{"))
      return { content, structuredContent: json as Record<string, Json> };
  }
  return withNote(
    "The call succeeded, but its result is too long for structured content, or does not fit the output schema.",
    content,
  );
}

function withNote(text: string, rest: ContentBlock[] = []): CallToolResult {
  return { content: [{ type: "text", text }, ...rest], isError: true };
}

function toBlock(part: ResultPart): ContentBlock {
  if (!("data" in part)) return { type: "text", text: partText(part) };
  const { data, mediaType: mimeType } = part;
  if (part.type === "image") return { type: "image", data, mimeType };
  const uri = `attachment:${encodeURIComponent(part.title)}`;
  return { type: "resource", resource: { uri, mimeType, blob: data } };
}
