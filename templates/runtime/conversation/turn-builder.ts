import { emit, type ToolEvent } from "../dispatch/events.js";
import { JsonReader } from "../decode/json/reader.js";
import { labeller } from "../dispatch/labels.js";
import { toolName } from "../dispatch/lookup.js";
import type { AnyTools } from "../dispatch/options.js";
import {
  isCutOff,
  jsonOf,
  sendableArguments,
  sendableName,
  unusable,
  withoutEmptyPrefix,
  type SendableArguments,
} from "./sanitize-history.js";
import type { ToolTable } from "../dispatch/table.js";
import { addUsage, noUsage, type Stop, type Turn, type Usage } from "./turn.js";

type AnyListener = ((event: ToolEvent<AnyTools>) => unknown) | undefined;

/** What a provider's stop reason says of a turn. Calls run after the first four. */
export type Ending =
  /** The model stopped for calls, so a turn without any is malformed. */
  | "tool_calls"
  /** The model finished, with or without calls. */
  | "complete"
  /** The same, but servers also say so of a call whose JSON is cut off. */
  | "end"
  /** It may have come at any point, so only calls with whole JSON text count. */
  | "stop_sequence"
  /** The model wrote a call that the server could not read. */
  | "malformed"
  | Exclude<Stop, "tool_calls" | "end">;

export type Stops = Readonly<Record<string, Ending>>;

const BAD_ENDS: readonly Ending[] = [
  "truncated",
  "refused",
  "malformed",
  "error",
];

/** Of `{}` with spaces, so that longer arguments are not read again. */
const LONGEST_EMPTY_OBJECT = 8;

/** A call while it arrives. */
export interface Draft {
  id: string;
  name: string;
  /** The arguments as text. Where there is none, `value` counts. */
  text: string;
  value: unknown;
  state: "waiting" | "started" | "ended";
  echo?: object | undefined;
  /** Only when someone listens. */
  view: View | undefined;
}

interface View {
  name: string;
  label: (args: unknown) => string;
  preview: JsonReader;
}

/** Collects one turn, streamed or whole, as an adapter reads it out. */
export class TurnBuilder {
  /** Of the current response, since a turn may be continued over several. */
  usage: Usage = noUsage();
  /** Names the response, where the provider keeps it. */
  responseId: string | undefined = undefined;
  /** Continues a paused turn, sent beside the same request. */
  token: string | undefined = undefined;
  /** Where the provider runs the model's code. */
  container: string | undefined = undefined;
  text = "";
  readonly table: ToolTable;
  /** How many messages come before this turn. */
  readonly position: number;

  private ending: Ending | undefined = undefined;
  private reason = "";
  private earlierUsage = noUsage();
  private readonly calls = new Set<Draft>();
  private readonly onEvent: AnyListener;
  private readonly takenIds: Set<string>;

  constructor(
    table: ToolTable,
    onEvent?: AnyListener,
    takenIds: Set<string> = new Set(),
    position = 0,
  ) {
    this.table = table;
    this.onEvent = onEvent;
    this.takenIds = takenIds;
    this.position = position;
  }

  say(text: unknown): void {
    if (!text || typeof text !== "string") return;
    this.text += text;
    if (this.onEvent) emit(this.onEvent, { type: "text", text });
  }

  /** A piece of the model's visible reasoning. */
  think(text: unknown): void {
    if (this.onEvent && text && typeof text === "string")
      emit(this.onEvent, { type: "reasoning", text });
  }

  /** Adds a call whose name may not be whole yet. */
  add(id: unknown, name: unknown, args?: unknown): Draft {
    const isText = typeof args === "string";
    const call: Draft = {
      id: String(id ?? ""),
      name: String(name ?? ""),
      text: isText ? withoutEmptyPrefix(args) : "",
      value: isText ? undefined : args,
      state: "waiting",
      view: undefined,
    };
    this.calls.add(call);
    return call;
  }

  /** Settles the call's id and announces it. */
  start(call: Draft): Draft {
    if (call.state !== "waiting") return call;
    call.state = "started";
    while (!call.id.trim() || this.takenIds.has(call.id)) call.id = newId();
    this.takenIds.add(call.id);
    if (!this.onEvent) return call;
    const view = this.watch(call);
    const json = call.text || jsonOf(call.value);
    const known = call.text !== "" || (json !== "" && json !== "{}");
    if (known) view.preview.push(json);
    this.report("call_start", call);
    if (known) this.show(call);
    return call;
  }

  open(id: unknown, name: unknown, args?: unknown): Draft {
    return this.start(this.add(id, name, args));
  }

  rename(call: Draft, name: string): void {
    call.name = name;
    if (call.view) this.watch(call);
  }

  append(call: Draft, piece: string | undefined): void {
    if (!piece) return;
    const joined = call.text + piece;
    const isEarly = call.text.length <= LONGEST_EMPTY_OBJECT;
    call.text = isEarly ? withoutEmptyPrefix(joined) : joined;
    if (call.text.length < joined.length) {
      piece = call.text;
      if (call.view) call.view.preview = new JsonReader(128);
    }
    if (!call.view) return;
    call.view.preview.push(piece);
    this.show(call);
  }

  /** Tells the listener that the call's preview has grown. */
  show({ id, view }: Draft): void {
    const partial = view?.preview.value;
    if (!view || typeof partial !== "object" || partial === null) return;
    const label = view.label(partial);
    const { name } = view;
    emit(this.onEvent, { type: "call_delta", id, name, label, partial });
  }

  close(call: Draft | undefined): void {
    if (!call || this.start(call).state === "ended") return;
    call.state = "ended";
    this.report("call_end", call);
  }

  closeAll(): void {
    this.calls.forEach((call) => this.close(call));
  }

  /** Forgets a call that the provider took back. */
  discard(call: Draft | undefined): void {
    this.close(call);
    if (call) this.calls.delete(call);
  }

  /** An unknown reason is an error. */
  endWith(
    stops: Stops,
    reason: string | null | undefined,
    detail?: string,
  ): void {
    if (!reason) return;
    const ending = stops[reason];
    const words = detail ? `${reason}: ${detail}` : reason;
    this.end(typeof ending === "string" ? ending : "error", words);
  }

  /** Nothing that comes later makes up for a bad end. */
  end(ending: Ending, reason = ""): void {
    if (this.ending && BAD_ENDS.includes(this.ending)) return;
    const isCut = ({ text, state }: Draft) =>
      text ? isCutOff(text) : ending === "stop_sequence" || state !== "ended";
    const isDoubtful = ending === "end" || ending === "stop_sequence";
    const cut = isDoubtful && [...this.calls].some(isCut);
    this.ending = cut ? "truncated" : ending;
    this.reason = reason;
  }

  /** The model meant to make a call, and none came of it. */
  get isMalformed(): boolean {
    const isMissing = this.ending === "tool_calls" && this.calls.size === 0;
    return isMissing || this.ending === "malformed";
  }

  get canResume(): boolean {
    return this.ending === "paused" && !!this.token;
  }

  /** Readies a paused turn for the response that continues it. */
  resume(): void {
    if (this.ending !== "paused") return;
    this.earlierUsage = addUsage(this.earlierUsage, this.usage);
    this.usage = noUsage();
    this.ending = this.token = undefined;
  }

  get stop(): Stop {
    const { ending = "truncated" } = this;
    if (this.isMalformed) return "error";
    if (ending === "paused" || BAD_ENDS.includes(ending)) return ending as Stop;
    return this.calls.size > 0 ? "tool_calls" : "end";
  }

  get isCut(): boolean {
    return BAD_ENDS.includes(this.stop);
  }

  /** The call as it goes into the history, where a cut one cannot be run. */
  sendable(call: Draft): SendableArguments & { id: string; name: string } {
    const raw = argumentsOf(call);
    const whole = this.stop === "tool_calls";
    const args = whole ? sendableArguments(raw) : unusable(raw);
    return { id: call.id, name: sendableName(this.table, call.name), ...args };
  }

  /** Providers refuse reasoning that nothing follows, unless the turn goes on. */
  trim<Item>(items: Item[], isReasoning: (item: Item) => unknown): Item[] {
    if (this.stop === "tool_calls" || this.stop === "paused") return items;
    let length = items.length;
    while (length > 0 && isReasoning(items[length - 1] as Item)) length--;
    return items.slice(0, length);
  }

  finish<Message>(reader: { messages(): Message[] }): Turn<Message> {
    this.closeAll();
    const messages = reader.messages();
    const { text, stop } = this;
    const missing = this.ending === "tool_calls" ? ": no call came" : "";
    const reason = this.reason + missing;
    const calls = [...this.calls].map((call) => ({
      id: call.id,
      name: call.name,
      arguments: argumentsOf(call),
      ...(call.echo && { echo: call.echo }),
      ...(stop !== "tool_calls" && { truncated: true }),
    }));
    const usage = addUsage(this.earlierUsage, this.usage);
    const turn = { text, calls, stop, usage, messages };
    return stop === "error" ? { ...turn, reason } : turn;
  }

  private watch(call: Draft): View {
    const name = toolName(call.name);
    const template =
      this.table.get(name)?.label ?? sendableName(this.table, name);
    const preview = call.view?.preview ?? new JsonReader(128);
    return (call.view = { name, label: labeller(template), preview });
  }

  private report(type: "call_start" | "call_end", { id, view }: Draft): void {
    if (!view) return;
    const label = view.label(view.preview.value);
    emit(this.onEvent, { type, id, name: view.name, label });
  }
}

function argumentsOf({ text, value }: Draft): unknown {
  return text || (value ?? "");
}

/** Nine letters and digits, the one form that every server takes. */
function newId(): string {
  const random = Math.floor(Math.random() * 36 ** 9);
  return random.toString(36).padStart(9, "0");
}
