import type { ToolCall } from "../dispatch/calls.js";
import type { Signal } from "../decode/platform.js";
import type { Rendered } from "../results/text.js";
import type { Selection } from "./selection.js";
import type { TurnBuilder } from "./turn-builder.js";

/** Translates between one provider's wire format and the shared loop. */
export interface Adapter<Request = object, Message = unknown> {
  /** The definitions of the table's tools, for a search to read. */
  catalog: readonly object[];
  /** The request's conversation, as a list of messages. */
  history(request: Request): readonly Message[];
  /** Throws on a request that `run` cannot carry on, before any call runs. */
  check?(request: Request): void;
  scan(message: Message, position: number): Scan;
  /** The names of the functions that the request itself offers. */
  ownTools(request: Request): (string | undefined)[] | undefined;
  /** The request fields that offer the tools. `request` is `{}` outside `run`. */
  toolFields(selection: Selection, request: Request): object;
  /** Before each request, replaces the messages that the API would refuse. */
  conform?(messages: Message[], request: Request): void;
  body(request: Request, step: Step<Message>): object;
  /** A member that the official client has. */
  clientKey: string;
  send(client: never, body: object, options: SendOptions): unknown;
  /** Whether a failed request is the server's refusal of the model's own call. */
  isMalformedCall?(error: unknown): boolean;
  reader(turn: TurnBuilder): Reader<Message>;
  answer(results: Answer[]): Message[];
  toolLoader?: ToolLoader<Message>;
  /** The provider cannot be told to call nothing. */
  lacksNone?: true;
}

/** An API's own way to load a found tool, which leaves the request's `tools` unchanged. */
export interface ToolLoader<Message> {
  /** The API wants every deferred tool in `tools` from the start. */
  listsDeferred?: true;
  /** `found` has each search's tools by its call's id, and `fresh` offers those not loaded yet. */
  load(
    answers: Message[],
    found: ReadonlyMap<string, string[]>,
    fresh: Selection,
  ): Message[];
}

/** What a message of the history means for the calls that await a result. */
export interface Scan {
  /** Someone spoke to the model, which ends all that came before. */
  prompt?: boolean;
  settles?: readonly (string | undefined)[] | "all";
  calls?: ToolCall[];
  /** The id of a call that only the caller of `run` can answer. */
  awaits?: string | undefined;
}

/** One request of a run. */
export interface Step<Message> {
  selection: Selection;
  /** The whole history, in a list of its own. */
  messages: Message[];
  stream: boolean;
  /** The run's last response, and how many messages it ends after. */
  stored: { id: string | undefined; length: number } | undefined;
  /** Continues a paused response, which `pausedId` names. */
  token: string | undefined;
  pausedId: string | undefined;
  container: string | undefined;
}

export interface SendOptions {
  stream: boolean;
  signal: Signal | undefined;
}

/** Reads a response, or its events, into a turn. Changes neither. */
export interface Reader<Message> {
  response(response: never): void;
  event(event: never): void;
  messages(): Message[];
}

export interface Answer extends Rendered {
  id: string;
  name: string;
  ok: boolean;
  echo: object | undefined;
}

/** An SDK's method. */
export type Method = (body: object, options?: object) => unknown;

/** A tool's JSON Schema, with any keywords. */
export interface ObjectSchema {
  type: "object";
  required?: string[];
  [keyword: string]: unknown;
}

/** A result's text, for an API that has no flag for a failure. */
export function flaggedText({ ok, text }: Answer): string {
  return ok ? text : `Error: ${text}`;
}
