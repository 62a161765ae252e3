import type { Reader } from "../../runtime/conversation/adapter.js";
import type { CacheTtl } from "../../runtime/conversation/selection.js";
import { sendableArguments } from "../../runtime/conversation/sanitize-history.js";
import type {
  Draft,
  Stops,
  TurnBuilder,
} from "../../runtime/conversation/turn-builder.js";

/** A content block, a delta of one, or a tool. */
export interface Block {
  type?: string;
  id?: string;
  name?: string;
  input?: unknown;
  toolset_name?: string | null;
  caller?: { type: string };
  tool_use_id?: string;
  text?: string;
  thinking?: string;
  partial_json?: string;
  citation?: unknown;
  citations?: unknown;
  content?: unknown;
  defer_loading?: boolean;
  cache_control?: { type: string; ttl?: CacheTtl } | null;
}

export interface Message {
  role: string;
  content: string | Block[];
}

type Counts = Record<string, number | null>;

interface Reply {
  type?: string;
  content?: Block[];
  stop_reason?: string | null;
  usage?: Counts & { iterations?: (Counts & { type: string })[] | null };
  container?: { id: string } | null;
  message?: Reply;
  index?: number;
  content_block?: Block;
  delta?: Block & Pick<Reply, "stop_reason" | "container">;
  incomplete?: boolean;
  error?: { message?: string };
}

const STOPS: Stops = {
  tool_use: "tool_calls",
  end_turn: "end",
  stop_sequence: "stop_sequence",
  schema_enforcement_failed: "malformed",
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  server_timeout: "truncated",
  refusal: "refused",
  pause_turn: "paused",
  compaction: "paused",
};

/** A member of a built-in toolset is not the catalog's tool of that name. */
export function nameOf({ name = "", toolset_name }: Block): string {
  return toolset_name ? `${toolset_name}/${name}` : name;
}

/** The API refuses a member's result that does not name its toolset. */
export function echoOf({ toolset_name }: Block): object | undefined {
  return toolset_name ? { toolset_name } : undefined;
}

export function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === "string"
    ? [{ type: "text", text: content }]
    : content;
}

interface Slot {
  block: Block;
  call: Draft | undefined;
  /** The streamed input of a tool that the server runs. */
  json: string;
}

export function reader(turn: TurnBuilder): Reader<Message> {
  const slots = new Map<number | undefined, Slot>();
  const counts: Record<string, number> = {};
  let compactions: Counts[] = [];

  function start(index: number | undefined, sent: Block) {
    const block = { ...sent };
    if (Array.isArray(block.citations)) block.citations = [...block.citations];
    if (block.type === "text") turn.say(block.text);
    turn.think(block.thinking);
    const isCall = block.type === "tool_use";
    const call = isCall
      ? turn.open(block.id, nameOf(block), block.input)
      : undefined;
    if (call) call.echo = echoOf(block);
    drop(index);
    if (block.type === "fallback") dropDeclined();
    slots.set(index, { block, call, json: "" });
    return call;
  }

  function drop(index: number | undefined) {
    turn.discard(slots.get(index)?.call);
    slots.delete(index);
  }

  /** A call that the server has begun, and has given no result for. */
  function isUnsettled({ block, call }: Slot): boolean {
    const answers = (other: Slot) => other.block.tool_use_id === block.id;
    return !call && "input" in block && ![...slots.values()].some(answers);
  }

  /** Another model takes over from one that declined, whose calls must not run. */
  function dropDeclined() {
    for (const [index, slot] of slots) {
      const isInner = /thinking$|^connector_text$/.test(slot.block.type ?? "");
      if (slot.call || isInner || isUnsettled(slot)) drop(index);
    }
  }

  function extend(slot: Slot, delta: Block) {
    const { block, call } = slot;
    if (delta.type === "input_json_delta") {
      if (call) turn.append(call, delta.partial_json);
      else slot.json += delta.partial_json ?? "";
    } else if (delta.type === "text_delta") {
      block.text = (block.text ?? "") + delta.text;
      turn.say(delta.text);
    } else if (delta.type === "thinking_delta") {
      block.thinking = (block.thinking ?? "") + delta.thinking;
      turn.think(delta.thinking);
    } else if (delta.type === "citations_delta") {
      ((block.citations ??= []) as unknown[]).push(delta.citation);
    } else if (/^(signature|compaction)_delta$/.test(delta.type ?? "")) {
      Object.assign(block, delta, { type: block.type });
    }
  }

  function read(reply: Reply): void {
    const { type, index, delta, usage } = reply;
    const slot = slots.get(index);
    if (type === "content_block_delta")
      return slot && delta && extend(slot, delta);
    if (reply.message) return read(reply.message);
    if (reply.content_block) start(index, reply.content_block);
    if (type === "content_block_stop" && reply.incomplete) drop(index);
    else if (type === "content_block_stop") turn.close(slot?.call);
    if (type === "error") turn.end("error", reply.error?.message);
    reply.content?.forEach((block, at) => turn.close(start(at, block)));
    const { stop_reason, container } = delta ?? reply;
    turn.endWith(STOPS, stop_reason);
    if (container) turn.container = container.id;
    if (!usage) return;
    // The totals leave out what compaction cost.
    compactions =
      usage.iterations?.filter((step) => step.type === "compaction") ??
      compactions;
    const count = (key: string) =>
      compactions.reduce(
        (sum, step) => sum + (step[key] ?? 0),
        (counts[key] = usage[key] ?? counts[key] ?? 0),
      );
    const cacheRead = count("cache_read_input_tokens");
    const cacheWrite = count("cache_creation_input_tokens");
    const input = count("input_tokens") + cacheRead + cacheWrite;
    turn.usage = {
      input,
      output: count("output_tokens"),
      cacheRead,
      cacheWrite,
    };
  }

  function messages(): Message[] {
    const blocks = [...slots.values()].flatMap((slot): Block[] => {
      const { block, call, json } = slot;
      if (call) {
        const { id, name, input } = turn.sendable(call);
        return [{ ...block, id, input, ...(!block.toolset_name && { name }) }];
      }
      if (block.type === "text" && !block.text?.trim()) return [];
      // The server will never finish its own call in a cut turn.
      if (turn.isCut && isUnsettled(slot)) return [];
      return [
        json ? { ...block, input: sendableArguments(json).input } : block,
      ];
    });
    const content = turn.trim(blocks, ({ type }) => type?.endsWith("thinking"));
    return content.length > 0 ? [{ role: "assistant", content }] : [];
  }

  return { response: read, event: read, messages };
}
