import { ENVELOPE_KEY } from "../decode/answers/repairs.js";
import {
  readAnswer,
  type AnswerParser,
} from "../decode/answers/parse-answer.js";
import { isObject } from "../decode/decoder.js";
import { JsonReader } from "../decode/json/reader.js";
import { unlessAborted } from "../dispatch/abort.js";
import type { Parsed } from "../dispatch/calls.js";
import type { ToolEvent } from "../dispatch/events.js";
import {
  withBuiltInTools,
  type ExtraTool,
} from "../dispatch/extra/extra-tools.js";
import { exposedError } from "../dispatch/failures.js";
import { toolName } from "../dispatch/lookup.js";
import type { AnyTools } from "../dispatch/options.js";
import type { Adapter } from "./adapter.js";
import type { AnswerWire } from "./answering.js";
import type { Finisher, LoopOptions } from "./run-options.js";
import type { Selection } from "./selection.js";
import type { Turn } from "./turn.js";

type RunEvent = ToolEvent<AnyTools, string>;

const UNREAD: Parsed<never> = {
  ok: false,
  error: { kind: "aborted", message: "The answer was not read." },
};

function finalTool(name: string, inputSchema: object): ExtraTool {
  return {
    name,
    description:
      "Gives your final answer and ends the conversation. Always answer by calling this, alone, once you have all that you need.",
    inputSchema,
    readonly: true,
    // Alone in its turn it is never dispatched. Beside other calls it came too early.
    run() {
      throw exposedError(
        `Call ${name} again, alone, now that you have the other results.`,
      );
    },
  };
}

/** One run's way to its answer. */
export class AnswerFinisher implements Finisher {
  answer: unknown = undefined;
  toolName: string | undefined = undefined;
  lastChoice: Finisher["lastChoice"] = "none";
  private preview: JsonReader | undefined;
  private isReasoning = false;
  private readonly parser: AnswerParser;
  private readonly wire: AnswerWire;
  private readonly options: LoopOptions;
  private readonly standIn: object | undefined;

  /** With `standIn`, a tool of that schema carries the answer. */
  constructor(
    parser: AnswerParser,
    wire: AnswerWire,
    options: LoopOptions,
    standIn: object | undefined,
  ) {
    this.parser = parser;
    this.wire = wire;
    this.options = options;
    this.standIn = standIn;
  }

  extend(selection: Selection): Selection {
    if (!this.standIn) return selection;
    let name = "final_answer";
    while (selection.table.has(name)) name += "_";
    const forced = this.wire.canForce && { name };
    this.toolName = name;
    this.lastChoice = forced ?? "auto";
    const tool = finalTool(name, this.standIn);
    const table = withBuiltInTools(selection.table, [tool]);
    // A choice of none still has to let the answer through.
    return selection.choice === "none"
      ? { ...selection, table, offered: new Set([name]), choice: forced }
      : { ...selection, table, offered: new Set([...selection.offered, name]) };
  }

  startTurn(): void {
    this.preview = undefined;
    this.isReasoning = false;
  }

  /** What the caller hears in place of an event. */
  heard(event: RunEvent): RunEvent[] {
    if (event.type === "text") return [event, ...this.previewOf(event.text)];
    if (!("id" in event) || event.name !== this.toolName) return [event];
    return event.type === "call_delta" ? this.delta(event.partial) : [];
  }

  /** Starts afresh at a bracket after any value, as commentary may have had one. */
  private previewOf(text: string): RunEvent[] {
    if (/<\/?think/.test(text)) this.isReasoning = !text.includes("</think");
    if (this.isReasoning) return [];
    if (!this.preview || this.preview.isDone) {
      const start = text.search(/[[{]/);
      if (start < 0) return [];
      this.preview = new JsonReader(128);
      text = text.slice(start);
    }
    this.preview.push(text);
    return this.delta(this.preview.value);
  }

  private delta(value: unknown): RunEvent[] {
    const { name, root } = this.parser;
    const isEnvelope = root !== "object" && isObject(value);
    const partial = isEnvelope ? value[ENVELOPE_KEY] : value;
    // Commentary may hold a bracket, such as "[1]".
    return partial === undefined || (root === "object" && !isObject(partial))
      ? []
      : [{ type: "answer_delta", name, partial }];
  }

  isAnswer({ stop, calls }: Turn): boolean {
    const isFinal = calls.every(({ name }) => toolName(name) === this.toolName);
    return stop === "end" || (stop === "tool_calls" && isFinal);
  }

  async judge(
    turn: Turn,
    adapter: Adapter,
    messages: unknown[],
    mayRetry: boolean,
  ): Promise<boolean> {
    const { parser, wire, toolName: name } = this;
    const { calls } = turn;
    // A call with no arguments may come with no text at all.
    const raw = calls[0]
      ? calls[0].arguments || {}
      : (wire.finalText?.(turn.messages) ?? turn.text);
    const reading = readAnswer(parser, raw, this.options, {
      timing: "wait",
      isEnveloped: parser.root !== "object",
    });
    const parsed =
      "then" in reading
        ? ((await unlessAborted(this.options.signal, reading)) ?? UNREAD)
        : reading;
    // A schema of the project's own threw, which no other answer would mend.
    if (parsed.ok === false && parsed.error.kind === "failed")
      throw parsed.error.cause ?? new Error(parsed.error.message);
    const ok = parsed.ok && calls.length <= 1;
    if (parsed.ok === true && ok) this.answer = parsed.value;

    const problem =
      parsed.ok === false ? parsed.error.message : "Give one answer only.";
    const request = name
      ? `Call ${name} with the whole answer.`
      : "Send the whole answer again, as JSON alone.";
    const text = ok ? "Received." : `${problem}\n${request}`;
    const results = calls.map(({ id, echo }) => ({
      id,
      echo,
      name: name!,
      ok,
      text,
    }));
    if (results.length > 0) messages.push(...adapter.answer(results));
    else if (!ok && mayRetry) messages.push(wire.userMessage(text));
    return ok;
  }
}
