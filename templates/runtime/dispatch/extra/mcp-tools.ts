// Another server's tools, through a client of the MCP SDK, v2 or v1.
import { content, type ContentPart } from "../../results/content.js";
import { exposedError } from "../failures.js";
import type { ExtraTool, ExtraToolCall } from "./extra-tools.js";

/** A tool as the server lists it. Nothing in it is checked or trusted. */
export interface ListedTool {
  name: string;
  description?: string | undefined;
  inputSchema: object;
  annotations?:
    | {
        readOnlyHint?: boolean | undefined;
        destructiveHint?: boolean | undefined;
      }
    | undefined;
}

export interface McpClientLike {
  listTools(params?: { cursor: string }): Promise<{
    tools: ListedTool[];
    nextCursor?: string | undefined;
  }>;
  callTool(params: { name: string }, ...options: never[]): Promise<unknown>;
}

/** True of every tool, of those with these names on the server, or as a function says. */
type ToolTest = boolean | readonly string[] | ((tool: ListedTool) => unknown);

export interface McpToolsOptions {
  /** Goes before each name, to keep it apart from other tools' names. */
  prefix?: string | undefined;
  /** The tools to take. All of them by default. */
  only?: ToolTest | undefined;
  /** The tools that may run at the same time. None by default, whatever their hints. */
  readonly?: ToolTest | undefined;
  /** The tools that need approval. None by default. */
  approval?: ToolTest | undefined;
}

interface RemoteBlock {
  type: string;
  text?: string;
  data?: string;
  mimeType?: string;
  uri?: string;
  resource?: { uri: string; text?: string; blob?: string; mimeType?: string };
}

interface RemoteResult {
  content?: RemoteBlock[];
  structuredContent?: unknown;
  isError?: boolean;
}

const MAX_PAGES = 1000;

export async function listMcpTools(
  client: McpClientLike,
  options: McpToolsOptions = {},
): Promise<ExtraTool[]> {
  const { prefix = "", only = true, readonly, approval } = options;
  const listed = await listAllPages(client);
  const known = listed.map(({ name }) => name);
  // A misspelt or renamed tool would silently go missing, or lose its approval.
  for (const [option, test] of Object.entries({ only, approval }))
    for (const name of typeof test === "object" ? test : []) {
      if (known.includes(name)) continue;
      const list = known.join(", ");
      throw new Error(
        `${option} names ${name}, but the server has only: ${list}.`,
      );
    }
  const taken = new Set<string>();
  return listed
    .filter((tool) => passes(only, tool))
    .map((tool) => ({
      name: portableName(prefix + tool.name, taken),
      description: tool.description,
      inputSchema: tool.inputSchema,
      readonly: passes(readonly, tool),
      approval: passes(approval, tool),
      run: (args, call) => callRemote(client, tool.name, args, call),
    }));
}

async function listAllPages(client: McpClientLike): Promise<ListedTool[]> {
  const tools = new Map<string, ListedTool>();
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await client.listTools(cursor ? { cursor } : undefined);
    for (const tool of page.tools) tools.set(tool.name, tool);
    if (!(cursor = page.nextCursor)) return [...tools.values()];
  }
  throw new Error(`The server's list of tools has over ${MAX_PAGES} pages.`);
}

function passes(test: ToolTest | undefined, tool: ListedTool): boolean {
  if (typeof test === "function") return !!test(tool);
  return typeof test === "object" ? test.includes(tool.name) : !!test;
}

/** MCP allows dots and longer names than providers do. */
function portableName(wanted: string, taken: Set<string>): string {
  const legal = wanted.replace(/[^\w-]/g, "_").replace(/^(?![A-Za-z_])/, "_");
  let name = legal.slice(0, 64);
  for (let n = 2; taken.has(name); n++)
    name = `${legal.slice(0, 63 - String(n).length)}_${n}`;
  taken.add(name);
  return name;
}

async function callRemote(
  client: McpClientLike,
  name: string,
  args: unknown,
  { signal, progress }: ExtraToolCall,
): Promise<unknown> {
  const params = { name, arguments: args };
  const request = {
    signal,
    onprogress: progress,
    resetTimeoutOnProgress: true,
  };
  // v1 takes a result schema before the options.
  const isV2 = "getNegotiatedProtocolVersion" in client;
  const rest = (isV2 ? [request] : [undefined, request]) as never[];
  const result = (await client.callTool(params, ...rest)) as RemoteResult;
  const parts = (result.content ?? []).map(remotePart);
  const texts = parts.flatMap((part) => ("text" in part ? part.text : []));
  // The server wrote this for the model.
  if (result.isError) throw exposedError(texts.join("\n"));
  if (parts.some(({ type }) => type !== "text")) return content(...parts);
  return texts.join("\n") || result.structuredContent;
}

function remotePart(block: RemoteBlock): ContentPart {
  const { type, resource } = block;
  const { text, mimeType = "" } = resource ?? block;
  const data = resource?.blob ?? block.data;
  const uri = resource?.uri ?? block.uri ?? "";
  if (type === "text") return { type, text: text ?? "" };
  if (data && /^image\/(png|jpeg|gif|webp)$/.test(mimeType))
    return { type: "image", mediaType: mimeType as "image/png", data };
  if (data && mimeType === "application/pdf")
    return { type: "file", title: uri, mediaType: mimeType, data };
  if (text !== undefined)
    return { type: "document", title: uri, text, source: uri };
  const what = [type, mimeType, uri].filter(Boolean).join(", ");
  return { type: "text", text: `[Not shown here: ${what}]` };
}
