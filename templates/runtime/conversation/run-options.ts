// What `run` takes and gives.
import type { ToolResult } from "../dispatch/calls.js";
import type { NameOrGroup } from "../dispatch/needs.js";
import type {
  AnyTools,
  Decisions,
  DispatchOptions,
} from "../dispatch/options.js";
import type { PendingCall } from "../dispatch/pause.js";
import type { Toolset } from "../dispatch/table.js";
import type { Adapter } from "./adapter.js";
import type { ChoiceOptions, Selection } from "./selection.js";
import type { RunSearchOptions, SearchResult } from "./tool-search.js";
import type { Stop, Turn, Usage } from "./turn.js";

/** The values of the `search` option. */
export type SearchSetting = RunSearchOptions["search"];

export type RunOptions<
  T extends Toolset,
  Client,
  Request,
  Only = NameOrGroup<T>,
  Name = never,
  Search = SearchSetting,
> = {
  /** The official SDK's client, or a function that sends a request body. */
  client: Client;
  request: Request;
  stream?: boolean | undefined;
  /** How many requests may be sent. 20 by default. */
  maxTurns?: number | undefined;
  /** The `@answer` type that the run is to end with. */
  answer?: Name | undefined;
  /** Whether a tool carries the answer. By default only where structured output cannot. */
  answerAsTool?: boolean | undefined;
  search?: Search | undefined;
} & ChoiceOptions<T> &
  RunSearchOptions &
  DispatchOptions<T, Only, NoInfer<Name>>;

export interface Outcome<
  T extends Toolset,
  Message,
  Name = never,
  Search = false,
> {
  /** The typed answer that was asked for, once `stop` is `end`. */
  answer?: T["answers"][Name & keyof T["answers"]] | undefined;
  /** The text of the last turn. */
  text: string;
  /** The request's history and all that the run added to it. */
  messages: Message[];
  stop:
    Stop | "max_turns" | "approval" | "external" | "aborted" | "invalid_answer";
  results: (
    ToolResult<T> | (Search extends true | "all" ? SearchResult : never)
  )[];
  /** The calls that await approval or, with `external`, their result. */
  pending: PendingCall<T>[];
  /** What a paused turn has been given so far. Its resume needs that again. */
  decisions?: Decisions;
  usage: Usage;
  /** The provider's own words for a `stop` of `error`. */
  reason?: string;
  /** The last response's id, where the provider keeps conversations. */
  responseId?: string;
  /** Where the provider runs the model's code. A resumed request names it. */
  container?: string;
}

/** Decides when a run has its typed answer. */
export interface Finisher {
  /** The tool that carries the answer, where structured output cannot. */
  toolName: string | undefined;
  /** The choice that makes the model answer, for the last request. */
  lastChoice: Selection["choice"];
  /** Adds the tool that carries the answer, if there is one. */
  extend(selection: Selection): Selection;
  startTurn(): void;
  isAnswer(turn: Turn): boolean;
  /** Whether the answer was accepted. Adds to `messages` what the model is told. */
  judge(
    turn: Turn,
    adapter: Adapter,
    messages: unknown[],
    mayRetry: boolean,
  ): Promise<boolean>;
}

export type LoopOptions = RunOptions<
  AnyTools,
  unknown,
  { stream?: unknown },
  string,
  string
> & { finisher?: Finisher };

/** The outcome so far, which a run fills in as it goes. */
export type Progress = Omit<Outcome<AnyTools, unknown>, "stop">;
