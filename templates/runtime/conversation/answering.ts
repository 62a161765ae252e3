// Ends a run with a typed answer. Only the output of a project that marks one calls this.
import {
  answerNamed,
  type AnswerParser,
} from "../decode/answers/parse-answer.js";
import { withChoices } from "../dispatch/choices.js";
import { emit } from "../dispatch/events.js";
import { offeredNames } from "../dispatch/lookup.js";
import type { AnyTools } from "../dispatch/options.js";
import { requireKeys } from "../dispatch/prepare.js";
import type { ToolTable } from "../dispatch/table.js";
import { toJson } from "../results/json.js";
import type { Projection } from "../results/projection.js";
import { AnswerFinisher } from "./answer-finisher.js";
import type { Untyped } from "./conversation.js";
import type { LoopOptions, Outcome } from "./run-options.js";
import { forcesCall } from "./selection.js";

/** An answer's JSON Schema, in one provider's dialect. */
export interface AnswerFormat {
  name: string;
  schema: object;
  strict: boolean;
}

/** What a run does with tools, beside what its request says. */
export interface ToolUse {
  hasTools: boolean;
  /** The first turn has to be a call. */
  isForced: boolean;
}

/** How one API is asked for an answer. */
export interface AnswerWire {
  /** The field of a request that asks for structured output, if it is set. */
  ownFormat(request: Untyped): string | false;
  /** Whether structured output is known to serve. If not, a tool stands in. */
  isNative(request: Untyped, format: AnswerFormat, use: ToolUse): boolean;
  withFormat(request: Untyped, format: AnswerFormat): object;
  /** Whether the model can be made to call one tool. */
  canForce?: true;
  /** Of a turn with several messages, the text of the one that answers. */
  finalText?(messages: Untyped[]): string | undefined;
  userMessage(text: string): unknown;
}

/**
 * Before Gemini 3, no model takes JSON output beside tools, and none does beside a forced call:
 * https://github.com/googleapis/python-genai/issues/867
 */
export function geminiTakesFormat(model: string, use: ToolUse): boolean {
  return !use.hasTools || (!/gemini-[12]\b/.test(model) && !use.isForced);
}

type Run = (
  options: LoopOptions,
) => Promise<Outcome<AnyTools, unknown, string>>;

/** Gives `run` its `answer` option. */
export function withAnswers<Bound>(
  run: Bound,
  getTable: () => ToolTable,
  parsers: readonly AnswerParser[],
  formats: readonly AnswerFormat[],
  wire: AnswerWire,
  shown: readonly [name: string, projection: Projection][],
): Bound {
  const answering: Run = async (options) => {
    const {
      answer: name,
      request,
      choice,
      choices,
      onEvent,
      extraTools = [],
    } = options;
    if (name === undefined) return (run as Run)(options);
    const parser = answerNamed(parsers, name);
    requireKeys(name, "choices", parser.choices, choices);
    const own = wire.ownFormat(request);
    if (own)
      throw new TypeError(`Give either answer or request.${own}, not both.`);
    const listed = formats.find((each) => each.name === name)!;
    const format = withChoices(listed, choices ?? {});
    const hasTools =
      extraTools.length + offeredNames(getTable(), options.only).length > 0;
    const use = { hasTools, isForced: forcesCall(choice) };
    const asTool = options.answerAsTool ?? !wire.isNative(request, format, use);
    const standIn = asTool ? format.schema : undefined;
    const finisher = new AnswerFinisher(parser, wire, options, standIn);
    const outcome = await (run as Run)({
      ...options,
      request: asTool ? request : wire.withFormat(request, format),
      finisher,
      onEvent:
        onEvent &&
        ((event) => {
          for (const each of finisher.heard(event)) emit(onEvent, each);
        }),
    });
    const answered = { ...outcome, answer: finisher.answer };
    // A schema's default may be hidden, and JSON has no `Set` or `bigint`.
    const toJSON = () => ({
      ...answered,
      answer:
        answered.answer === undefined
          ? undefined
          : toJson(answered.answer, new Map(shown).get(name)),
    });
    return Object.defineProperty(answered, "toJSON", { value: toJSON });
  };
  return answering as Bound;
}
