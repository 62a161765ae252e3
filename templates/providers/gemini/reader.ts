import type { Reader } from "../../runtime/conversation/adapter.js";
import { pathKeys, update } from "./json-path.js";
import { defined } from "../../runtime/conversation/selection.js";
import type {
  Draft,
  Stops,
  TurnBuilder,
} from "../../runtime/conversation/turn-builder.js";

interface PartialArg {
  jsonPath?: string;
  stringValue?: string;
  numberValue?: number;
  boolValue?: boolean;
  willContinue?: boolean;
}

interface FunctionCall {
  id?: string;
  name?: string;
  args?: unknown;
  partialArgs?: PartialArg[];
  willContinue?: boolean;
}

export interface Part {
  text?: string;
  thought?: boolean;
  functionCall?: FunctionCall;
  functionResponse?: unknown;
}

export interface Message {
  role?: string;
  parts?: Part[];
}

interface Reply {
  candidates?: {
    index?: number;
    content?: Message;
    finishReason?: string;
    finishMessage?: string;
    continuationToken?: string;
  }[];
  promptFeedback?: { blockReason?: string };
  error?: { message?: string };
  usageMetadata?: Record<string, number | undefined>;
}

const STOPS: Stops = {
  STOP: "complete",
  MALFORMED_FUNCTION_CALL: "malformed",
  MALFORMED_RESPONSE: "malformed",
  UNEXPECTED_TOOL_CALL: "malformed",
  MAX_TOKENS: "truncated",
  CONTINUATION: "paused",
};

const REFUSALS =
  /SAFETY|RECITATION|PROHIBITED_CONTENT|^(BLOCKLIST|SPII|LANGUAGE|MODEL_ARMOR|ESCALATION)$/;

/** Starts the id of a call that came without one. It is never sent. */
export const LOCAL = "local_";

/** Comes from the call's place, so a resumed run finds the same id. */
export function idOf(
  { id }: FunctionCall,
  position: number,
  at: number,
): string {
  return id || `${LOCAL}${position}_${at}`;
}

export function reader(turn: TurnBuilder): Reader<Message> {
  const slots: { part: Part; call?: Draft }[] = [];
  let callCount = 0;
  /** Vertex streams a call's arguments by JSON path, over several parts. */
  let growing: { part: Part; call: Draft } | undefined;
  let unfinished:
    { path: string | undefined; keys: (string | number)[] } | undefined;

  function readArgument(call: Draft, arg: PartialArg) {
    const { jsonPath: path, stringValue, numberValue, boolValue } = arg;
    const known = unfinished?.path === path ? unfinished?.keys : undefined;
    const keys = known ?? pathKeys(path ?? "");
    unfinished = arg.willContinue ? { path, keys } : undefined;
    const change = (old: unknown) =>
      typeof old === "string"
        ? old + (stringValue ?? "")
        : (stringValue ?? numberValue ?? boolValue ?? null);
    if (!update(call.value as object, keys, change)) {
      turn.end("error", `Unreadable argument path ${path}`);
    }
    if (call.view)
      update((call.view.preview.value ??= {}) as object, keys, change);
    turn.show(call);
  }

  function readCall(part: Part, sent: FunctionCall) {
    const goesOn = sent.partialArgs && sent.name === growing?.call.name;
    if ((sent.name && !goesOn) || (sent.args && !growing)) {
      if (growing) turn.end("truncated");
      const inPieces = sent.willContinue || sent.partialArgs;
      const args = inPieces
        ? JSON.parse(JSON.stringify(sent.args ?? {}))
        : (sent.args ?? {});
      const call = turn.open(
        idOf(sent, turn.position, callCount++),
        sent.name,
        args,
      );
      slots.push((growing = { part, call }));
    } else if (growing) growing.part = { ...part, ...growing.part };
    else return;
    for (const arg of sent.partialArgs ?? []) readArgument(growing.call, arg);
    if (sent.willContinue || (sent.partialArgs && unfinished)) return;
    unfinished = undefined;
    turn.close(growing.call);
    growing = undefined;
  }

  function readPart(part: Part, streamed: boolean) {
    if (part.functionCall) return readCall(part, part.functionCall);
    if (part.thought) turn.think(part.text);
    else turn.say(part.text);
    const last = slots[slots.length - 1];
    if (isPlainText(part) && !part.text) return;
    if (
      streamed &&
      last &&
      isPlainText(part) &&
      isPlainText(last.part) &&
      !last.part.thought === !part.thought
    ) {
      last.part = { ...last.part, text: `${last.part.text}${part.text}` };
    } else slots.push({ part });
  }

  function read(reply: Reply, streamed = false) {
    const { candidates, promptFeedback, error, usageMetadata: usage } = reply;
    const { content, finishReason, finishMessage, continuationToken } =
      candidates?.find(({ index }) => !index) ?? {};
    for (const part of content?.parts ?? []) readPart(part, streamed);
    if (error) turn.end("error", error.message);
    if (promptFeedback?.blockReason || REFUSALS.test(finishReason ?? ""))
      turn.end("refused");
    if (finishReason === "STOP" && growing) turn.end("truncated");
    turn.endWith(STOPS, finishReason, finishMessage);
    turn.token = continuationToken ?? turn.token;
    if (!usage?.["promptTokenCount"]) return;
    const count = (kind: string) => usage[`${kind}TokenCount`] ?? 0;
    turn.usage = {
      input: count("prompt") + count("toolUsePrompt"),
      output: count("candidates") + count("thoughts"),
      cacheRead: count("cachedContent"),
      cacheWrite: 0,
    };
  }

  function messages(): Message[] {
    const parts = slots.map(({ part, call }): Part => {
      if (!call) return part;
      const { id, name, input } = turn.sendable(call);
      const hasArgs = part.functionCall?.args || Object.keys(input).length > 0;
      const functionCall = defined({
        ...part.functionCall,
        id: id.startsWith(LOCAL) ? undefined : id,
        name,
        args: hasArgs ? input : undefined,
        partialArgs: undefined,
        willContinue: undefined,
      });
      return { ...part, functionCall: functionCall as object };
    });
    const isBlank = parts.every(
      (part) => isPlainText(part) && !part.text?.trim(),
    );
    return isBlank ? [] : [{ role: "model", parts }];
  }

  return { response: read, event: (chunk) => read(chunk, true), messages };
}

/** A part with a signature must go back as it came, even without text. */
function isPlainText(part: Part): boolean {
  return Object.keys(part).every((key) => key === "text" || key === "thought");
}
