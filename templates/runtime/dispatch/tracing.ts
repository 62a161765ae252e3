// https://github.com/open-telemetry/semantic-conventions-genai/blob/main/docs/gen-ai/execute-tool.md
import { toOutput } from "../results/result.js";
import { watchAbort } from "./abort.js";
import type { MiddlewareWith } from "./options.js";
import { showArguments } from "./shown-arguments.js";
import type { Toolset } from "./table.js";

interface Span {
  setAttribute(key: string, value: string): unknown;
  setStatus(status: { code: number; message?: string }): unknown;
  end(): void;
}

/** As much of OpenTelemetry's `Tracer` as is used. */
export interface Tracer {
  startActiveSpan(
    name: string,
    options: { attributes: Record<string, string> },
    work: (span: Span) => Promise<unknown>,
  ): unknown;
}

export interface TracingOptions {
  /** Also records arguments, results and errors' messages, which may be personal. */
  captureContent?: boolean | undefined;
}

const STATUS_ERROR = 2;

export function traceCalls<T extends Toolset>(
  tracer: Tracer,
  { captureContent }: TracingOptions = {},
): MiddlewareWith<T, unknown> {
  return (call, next) => {
    const { id, name, signal } = call;
    const attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.type": "function",
      "gen_ai.tool.call.id": id,
    };
    const work = async (span: Span) => {
      let isOpen = true;
      const capture = (key: string, read: () => unknown) => {
        const text = captureContent && isOpen && JSON.stringify(read());
        if (text) span.setAttribute(`gen_ai.tool.call.${key}`, text);
      };
      const end = () => {
        if (isOpen) span.end();
        isOpen = false;
      };
      const failWith = (error: unknown) => {
        if (!isOpen) return;
        span.setAttribute("error.type", errorType(error));
        const message = captureContent && (error as Error | null)?.message;
        span.setStatus({ code: STATUS_ERROR, ...(message && { message }) });
        end();
      };
      // A function that ignores its signal must not keep the span open.
      const unwatch = watchAbort(signal, () => failWith(signal.reason));
      try {
        capture("arguments", () =>
          toOutput(showArguments(call.arguments), undefined),
        );
        const value = await next();
        capture("result", () => call.outputOf(value));
        return value;
      } catch (error) {
        failWith(error);
        throw error;
      } finally {
        unwatch();
        end();
      }
    };
    return tracer.startActiveSpan(`execute_tool ${name}`, { attributes }, work);
  };
}

/** A subclass of `Error` often keeps its parent's `name`. */
function errorType(error: unknown): string {
  if (!(error instanceof Error)) return "_OTHER";
  return error.name === "Error" ? error.constructor.name : error.name;
}
