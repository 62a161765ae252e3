// Ends a run with a typed answer. Only the output of a project that marks one calls this.
import {
  answerNamed,
  type AnswerParser,
} from "../decode/answers/parse-answer.js";
import { withChoices } from "../dispatch/choices.js";
import { emit } from "../dispatch/events.js";
import type { ExtraTool } from "../dispatch/extra-tools.js";
import { offeredNames } from "../dispatch/lookup.js";
import type { AnyTools, Middleware } from "../dispatch/options.js";
import type { ToolTable } from "../dispatch/table.js";
import { AnswerFinisher } from "./answer-finisher.js";
import type { Untyped } from "./conversation.js";
import type { LoopOptions, Outcome } from "./loop.js";

/** An answer's JSON Schema, in one provider's dialect. */
export interface AnswerFormat {
  name: string;
  schema: object;
  strict: boolean;
}

/** How one API is asked for an answer. */
export interface AnswerWire {
  /** The field of a request that asks for structured output, if it is set. */
  ownFormat(request: Untyped): string | false;
  /** Whether the API's structured output can serve. If not, a tool stands in. */
  isNative(request: Untyped, format: AnswerFormat, hasTools: boolean): boolean;
  withFormat(request: Untyped, format: AnswerFormat): object;
  /** Whether the model can be made to call one tool. */
  canForce?: true;
  /** Of a turn with several messages, the text of the one that answers. */
  finalText?(messages: Untyped[]): string | undefined;
  userMessage(text: string): unknown;
}

/** Claude has structured output from 4.1 on. */
export const EARLY_CLAUDE: RegExp =
  /claude-(?:[23]|v2|instant|(?:opus|sonnet)-4(?:-0|[-@]2025|$))/;

/** These refuse JSON output beside tools: https://github.com/googleapis/python-genai/issues/867 */
export const EARLY_GEMINI: RegExp = /gemini-[12]\b/;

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
): Bound {
  const answering: Run = async (options) => {
    const {
      answer: name,
      request,
      choices,
      onEvent,
      extraTools = [],
    } = options;
    if (name === undefined) return (run as Run)(options);
    const parser = answerNamed(parsers, name);
    const own = wire.ownFormat(request);
    if (own)
      throw new TypeError(`Give either answer or request.${own}, not both.`);
    const listed = formats.find((each) => each.name === name)!;
    const format = withChoices(listed, choices ?? {});
    const table = getTable();
    const hasTools =
      extraTools.length + offeredNames(table, options.only).length > 0;

    let finalName: string | undefined;
    if (options.answerAsTool ?? !wire.isNative(request, format, hasTools)) {
      const taken = [...table.keys(), ...extraTools.map((tool) => tool.name)];
      for (finalName = "final_answer"; taken.includes(finalName);)
        finalName += "_";
    }
    const finisher = new AnswerFinisher(parser, wire, options, finalName);
    const outcome = await (run as Run)({
      ...options,
      finisher,
      onEvent:
        onEvent &&
        ((event) => {
          for (const each of finisher.heard(event)) emit(onEvent, each);
        }),
      ...(finalName
        ? besideFinalTool(options, finalName, format, wire)
        : { request: wire.withFormat(request, format) }),
    });
    const results = outcome.results.filter((each) => each.name !== finalName);
    return { ...outcome, results, answer: finisher.answer };
  };
  return answering as Bound;
}

function besideFinalTool(
  { extraTools = [], middleware = [], choice }: LoopOptions,
  name: string,
  { schema }: AnswerFormat,
  { canForce }: AnswerWire,
): Partial<LoopOptions> {
  const tool: ExtraTool = {
    name,
    description:
      "Gives your final answer and ends the conversation. Always answer by calling this, alone, once you have all that you need.",
    inputSchema: schema,
    readonly: true,
    // Alone in its turn it is never dispatched. Beside other calls it came too early.
    run() {
      const message = `Call ${name} again, alone, now that you have the other results.`;
      throw Object.assign(new Error(message), { expose: true });
    },
  };
  const bypassed =
    (each: Middleware<AnyTools>): Middleware<AnyTools> =>
    (call, next) =>
      call.name === name ? next() : each(call, next);
  return {
    extraTools: [...extraTools, tool],
    middleware: middleware.map(bypassed),
    ...(choice === "none" && { only: [], extraTools: [tool] }),
    choice: choice !== "none" ? choice : canForce ? { name } : undefined,
  };
}
