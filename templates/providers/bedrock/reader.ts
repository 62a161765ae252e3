import type { Reader } from "../../runtime/conversation/adapter.js";
import { joinBytes, toBytes } from "../../runtime/decode/values/bytes.js";
import type { CacheTtl } from "../../runtime/conversation/selection.js";
import { sendableArguments } from "../../runtime/conversation/sanitize-history.js";
import type {
  Draft,
  Stops,
  TurnBuilder,
} from "../../runtime/conversation/turn-builder.js";

/** A content block, or an entry of the tools or the system prompt. */
export interface Block {
  text?: string;
  toolUse?: {
    toolUseId?: string;
    name?: string;
    input?: unknown;
    type?: string;
  };
  toolResult?: { toolUseId?: string; content?: unknown[]; status?: string };
  reasoningContent?: {
    reasoningText?: { text: string; signature?: string };
    redactedContent?: Uint8Array;
  };
  citationsContent?: { content?: { text?: string }[]; citations?: unknown[] };
  image?: object;
  toolSpec?: { name: string };
  cachePoint?: { type: string; ttl?: CacheTtl };
}

export interface Message {
  role: string;
  content: Block[];
}

interface Reply {
  output?: { message?: Message };
  stopReason?: string;
  usage?: Record<string, number | undefined>;
}

interface Delta {
  text?: string;
  toolUse?: { input?: string };
  toolResult?: unknown[];
  reasoningContent?: {
    text?: string;
    signature?: string;
    redactedContent?: unknown;
  };
  citation?: unknown;
  image?: { source?: { bytes?: unknown } };
}

interface Event {
  contentBlockStart?: { contentBlockIndex: number; start?: Block };
  contentBlockDelta?: { contentBlockIndex: number; delta?: Delta };
  contentBlockStop?: { contentBlockIndex: number };
  messageStop?: Reply;
  metadata?: Reply;
}

const STOPS: Stops = {
  tool_use: "tool_calls",
  end_turn: "end",
  stop_sequence: "stop_sequence",
  malformed_tool_use: "malformed",
  malformed_model_output: "malformed",
  max_tokens: "truncated",
  model_context_window_exceeded: "truncated",
  guardrail_intervened: "refused",
  content_filtered: "refused",
};

export function isClients(use: NonNullable<Block["toolUse"]>): boolean {
  return use.type !== "server_tool_use";
}

interface Slot {
  block: Block;
  call: Draft | undefined;
  /** The streamed input of a tool that the server runs. */
  json: string;
  chunks: Uint8Array[];
  citations: unknown[];
}

export function reader(turn: TurnBuilder): Reader<Message> {
  const slots = new Map<number, Slot>();

  function start(index: number, sent: Block = {}): Slot {
    const block = { ...sent };
    const use = block.toolUse;
    if (block.toolResult)
      block.toolResult = {
        ...block.toolResult,
        content: [...(block.toolResult.content ?? [])],
      };
    for (const { text } of block.citationsContent?.content ?? [block])
      turn.say(text);
    turn.think(block.reasoningContent?.reasoningText?.text);
    const call =
      use && isClients(use)
        ? turn.open(use.toolUseId, use.name, use.input)
        : undefined;
    const slot = { block, call, json: "", chunks: [], citations: [] };
    slots.set(index, slot);
    return slot;
  }

  function extend(slot: Slot, delta: Delta) {
    const { block, call } = slot;
    const { text, toolUse, reasoningContent: reasoning } = delta;
    if (call) return turn.append(call, toolUse?.input);
    slot.json += toolUse?.input ?? "";
    if (text) block.text = (block.text ?? "") + text;
    turn.say(text);
    if (delta.citation) slot.citations.push(delta.citation);
    if (delta.toolResult) block.toolResult?.content?.push(...delta.toolResult);
    const bytes = reasoning?.redactedContent ?? delta.image?.source?.bytes;
    if (bytes) slot.chunks.push(toBytes(bytes));
    else if (reasoning) {
      const thought = ((block.reasoningContent ??= {}).reasoningText ??= {
        text: "",
      });
      thought.text += reasoning.text ?? "";
      turn.think(reasoning.text);
      if (reasoning.signature)
        thought.signature = (thought.signature ?? "") + reasoning.signature;
    }
  }

  function response({ output, stopReason, usage }: Reply) {
    output?.message?.content?.forEach((block, at) =>
      turn.close(start(at, block).call),
    );
    turn.endWith(STOPS, stopReason);
    if (!usage) return;
    const count = (kind: string) => usage[`${kind}Tokens`] ?? 0;
    const cacheRead = count("cacheReadInput");
    const cacheWrite = count("cacheWriteInput");
    const input = count("input") + cacheRead + cacheWrite;
    turn.usage = { input, output: count("output"), cacheRead, cacheWrite };
  }

  function event(sent: Event) {
    const {
      contentBlockStart: begun,
      contentBlockDelta: grown,
      contentBlockStop: ended,
    } = sent;
    if (grown) {
      // Text and reasoning come without a start.
      const index = grown.contentBlockIndex;
      extend(slots.get(index) ?? start(index), grown.delta ?? {});
    } else if (begun) start(begun.contentBlockIndex, begun.start);
    else if (ended) turn.close(slots.get(ended.contentBlockIndex)?.call);
    else {
      const fault = Object.keys(sent).find((key) => key.endsWith("Exception"));
      if (fault) turn.end("error", fault);
      response(sent.messageStop ?? sent.metadata ?? {});
    }
  }

  function toBlock({ block, call, json, chunks, citations }: Slot): Block {
    const { toolUse, image, text = "" } = block;
    if (call) {
      const { id, name, input } = turn.sendable(call);
      return { toolUse: { ...toolUse, toolUseId: id, name, input } };
    }
    if (toolUse)
      return {
        toolUse: {
          ...toolUse,
          input: toolUse.input ?? sendableArguments(json).input,
        },
      };
    if (citations.length > 0)
      return { citationsContent: { content: [{ text }], citations } };
    if (chunks.length === 0) return block;
    const bytes = joinBytes(chunks);
    return image
      ? { image: { ...image, source: { bytes } } }
      : { reasoningContent: { redactedContent: bytes } };
  }

  function messages(): Message[] {
    const all = [...slots.values()].map(toBlock);
    const settled = new Set(all.map((block) => block.toolResult?.toolUseId));
    const blocks = all.filter(({ text, toolUse: use, ...rest }) => {
      // The server will never finish its own call in a cut turn.
      if (use)
        return isClients(use) || !turn.isCut || settled.has(use.toolUseId);
      return text?.trim() || Object.keys(rest).length > 0;
    });
    const content = turn.trim(blocks, (block) => block.reasoningContent);
    return content.length > 0 ? [{ role: "assistant", content }] : [];
  }

  return { response, event, messages };
}
