import type { Reader } from "../../runtime/conversation/adapter.js";
import type {
  Draft,
  Stops,
  TurnBuilder,
} from "../../runtime/conversation/turn-builder.js";

export interface Content {
  type: string;
  text?: string;
  annotations?: unknown[];
}

export interface Message {
  type: string;
  id?: string;
  call_id?: string;
  name?: string;
  arguments?: unknown;
  signature?: string;
  content?: Content[];
  summary?: Content[];
}

interface Reply {
  id?: string;
  status?: string;
  steps?: Message[];
  continuation_token?: string;
  errors?: { message?: string }[];
  usage?: Record<string, number | undefined>;
}

interface Delta extends Content {
  arguments?: string;
  content?: Content;
}

interface Event {
  event_type: string;
  interaction?: Reply;
  index?: number;
  step?: Message;
  delta?: Delta;
  error?: { message?: string };
}

const STOPS: Stops = {
  requires_action: "tool_calls",
  completed: "complete",
  incomplete: "truncated",
  budget_exceeded: "truncated",
  requires_continuation: "paused",
};

export const CONTENT: RegExp = /^(text|image|audio|video|document)$/;

interface Slot {
  step: Message;
  call: Draft | undefined;
}

export function reader(turn: TurnBuilder): Reader<Message> {
  // A continued turn counts its steps from 0 again.
  const byIndex = new Map<number | undefined, Slot>();
  const slots: Slot[] = [];

  function start(sent: Message): Slot {
    const step = { ...sent };
    if (step.summary) step.summary = [...step.summary];
    for (const { text } of step.summary ?? []) turn.think(text);
    if (step.type === "model_output" && step.content) {
      step.content = step.content.map((part) => ({ ...part }));
      for (const { text } of step.content) turn.say(text);
    }
    const isCall = step.type === "function_call";
    const call = isCall
      ? turn.open(step.id, step.name, step.arguments)
      : undefined;
    const slot = { step, call };
    if (step.type !== "user_input") slots.push(slot);
    return slot;
  }

  function extend({ step, call }: Slot, delta: Delta) {
    const { type } = delta;
    if (type === "arguments_delta")
      return call && turn.append(call, delta.arguments);
    const last = step.content?.[step.content.length - 1];
    if (type === "text") turn.say(delta.text);
    if (type === "text" && last?.type === "text") last.text += delta.text ?? "";
    else if (CONTENT.test(type)) (step.content ??= []).push({ ...delta });
    else if (type === "thought_summary") {
      if (delta.content) (step.summary ??= []).push(delta.content);
      turn.think(delta.content?.text);
    } else if (type.endsWith("annotation_delta")) {
      if (last)
        last.annotations = [
          ...(last.annotations ?? []),
          ...(delta.annotations ?? []),
        ];
    } else Object.assign(step, delta, { type: step.type });
  }

  function response({ id, status, steps, usage, ...rest }: Reply) {
    for (const step of steps ?? []) turn.close(start(step).call);
    if (status === "failed")
      turn.end("error", rest.errors?.[0]?.message ?? status);
    turn.endWith(STOPS, status);
    turn.responseId = id;
    turn.token = rest.continuation_token;
    const count = (kind: string) => usage?.[`total_${kind}_tokens`] ?? 0;
    turn.usage = {
      input: count("input") + count("tool_use"),
      output: count("output") + count("thought"),
      cacheRead: count("cached"),
      cacheWrite: 0,
    };
  }

  function event({
    event_type: type,
    index,
    step,
    delta,
    interaction,
    error,
  }: Event) {
    const slot = byIndex.get(index);
    if (type === "step.delta" && slot && delta) extend(slot, delta);
    else if (type === "step.start" && step) byIndex.set(index, start(step));
    else if (type === "step.stop") turn.close(slot?.call);
    else if (type === "interaction.created") turn.resume();
    else if (type === "error") turn.end("error", error?.message);
    else if (type === "interaction.completed") {
      response({ ...interaction, ...(byIndex.size > 0 && { steps: [] }) });
    }
  }

  function messages(): Message[] {
    const steps = slots.flatMap(({ step, call }): Message[] => {
      if (call) {
        const { id, name, input } = turn.sendable(call);
        return [{ ...step, id, name, arguments: input }];
      }
      if (step.type !== "model_output") return [step];
      const content = (step.content ?? []).filter(({ text }) => text !== "");
      return content.some(({ text }) => text?.trim() !== "")
        ? [{ ...step, content }]
        : [];
    });
    return turn.trim(
      steps,
      ({ type, signature }) => type === "thought" && !signature,
    );
  }

  return { response, event, messages };
}
