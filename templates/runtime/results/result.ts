import type { ToolCall, ToolResult } from "../dispatch/calls.js";
import type { AnyTools, ResultLimits } from "../dispatch/options.js";
import { isContent } from "./content.js";
import type { Json } from "./json.js";
import type { Projection } from "./projection.js";
import { jsonOf, renderValue } from "./text.js";

/** The JSON that the model, or a browser, may see of a value. Never throws. */
export function toOutput(
  value: unknown,
  projection: Projection | undefined,
  limits?: ResultLimits,
): Json | undefined {
  if (value === undefined) return undefined;
  const rendered = renderValue(value, projection, limits);
  return rendered.parts ?? jsonOf(rendered);
}

type Success = Extract<ToolResult<AnyTools>, { ok: true }>;

/** How a result's output is made, and the last one that was. */
interface OutputState extends ResultLimits {
  projection: Projection | undefined;
  last?: { value: unknown; output: Json | undefined };
}

const OUTPUT_STATE = /* @__PURE__ */ Symbol("output");

// One getter for all results: one of its own would make each far slower to build.
const OUTPUT_FIELD = {
  enumerable: true,
  configurable: true,
  get(this: Success & { [OUTPUT_STATE]: OutputState }) {
    const { value, [OUTPUT_STATE]: state } = this;
    if (!state.last || state.last.value !== value) {
      state.last = { value, output: toOutput(value, state.projection, state) };
    }
    return state.last.output;
  },
};

/**
 * A call's success. `value` is not enumerable, so whatever serialises, clones or
 * spreads the result takes `output` instead, which is made when it is first read.
 */
export function succeeded(
  { id, name }: Pick<ToolCall, "id" | "name">,
  value: unknown,
  projection: Projection | undefined,
  limits?: ResultLimits,
): Success {
  const result = { id, name, ok: true } as Success;
  const state = { projection, maxResultLength: limits?.maxResultLength };
  Object.defineProperty(result, OUTPUT_STATE, { value: state });
  Object.defineProperty(result, "output", OUTPUT_FIELD);
  if (isContent(value)) result.isContent = true;
  const field = { value, writable: true, configurable: true };
  return Object.defineProperty(result, "value", field);
}
