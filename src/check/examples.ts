import { transform } from "esbuild";
import { decodeArguments } from "../../templates/runtime/decode/arguments.js";
import * as checks from "../../templates/runtime/decode/values/checks.js";
import * as builtins from "../../templates/runtime/decode/values/builtins.js";
import * as forms from "../../templates/runtime/decode/values/forms.js";
import * as equality from "../../templates/runtime/decode/values/equality.js";
import * as numbers from "../../templates/runtime/decode/values/numbers.js";
import * as pass from "../../templates/runtime/decode/pass.js";
import * as unions from "../../templates/runtime/decode/values/unions.js";
import * as schemaInputs from "../../templates/runtime/decode/validators/schema-inputs.js";
import * as validators from "../../templates/runtime/decode/validators/validate.js";
import * as wideObject from "../../templates/runtime/decode/values/wide-object.js";
import * as decoder from "../../templates/runtime/decode/decoder.js";
import { combineConstraints } from "../model/constraints.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { JsonObject } from "../model/json.js";
import { reachable } from "../model/shape.js";
import type { Tool } from "../model/tool.js";
import { DecoderWriter } from "../emit/decoders/writer.js";

const RUNTIME = {
  ...checks,
  ...builtins,
  ...forms,
  ...equality,
  ...numbers,
  ...pass,
  ...unions,
  ...schemaInputs,
  ...validators,
  ...wideObject,
  ...decoder,
  // Only a request knows its choices, so an example may use any string.
  chosen: (input: unknown, d: decoder.Decoder, key: string) =>
    d.string(input, key),
};

/** Holds each `@example` against the very decoder that its tool will get. */
export async function checkExamples(read: Tool[]): Promise<Diagnostic[]> {
  const tools = withShownRules(read);
  const writer = new DecoderWriter(tools);
  const names = tools.map((tool) => writer.forTool(tool));
  const source = writer
    .module("/", "")
    .sections.flatMap((section) =>
      "code" in section ? section.code : section.bulk.map(({ text }) => text),
    );
  const { code } = await transform(source.join("\n"), {
    loader: "ts",
    format: "cjs",
  });
  const module = { exports: {} as Record<string, decoder.Decode<unknown>> };
  new Function("module", "require", code)(module, () => RUNTIME);

  return tools.flatMap((tool, i) =>
    tool.examples.flatMap(({ value, at }): Diagnostic[] => {
      const faults = faultsOf(module.exports[names[i]!]!, value);
      if (faults.length === 0) return [];
      const message = `This @example does not fit the arguments of ${tool.name}: ${faults.join("; ")}`;
      return [
        {
          severity: "error",
          message,
          fix: "Write it as the function's types have it.",
          at,
        },
      ];
    }),
  );
}

/** No schema runs here, so the decoder takes over the rules that the model is shown. */
function withShownRules(tools: Tool[]): Tool[] {
  const shapes = structuredClone(tools.map((tool) => tool.arguments));
  for (const shape of shapes.flatMap((each) => [...reachable(each)]))
    shape.constraints = combineConstraints(
      shape.statedConstraints,
      shape.constraints,
    );
  return tools.map((tool, i) => ({ ...tool, arguments: shapes[i]! }));
}

/** An example teaches the model, so it may need no repair and use no strict form. */
function faultsOf(
  decode: decoder.Decode<unknown>,
  example: JsonObject,
): string[] {
  let strictForms = 0;
  const counting: decoder.Decode<unknown> = (input, d, key) => {
    const value = decode(input, d, key);
    ({ strictForms } = d);
    return value;
  };
  const parsed = decodeArguments({ decode: counting }, JSON.stringify(example));
  if (!parsed.ok)
    return (
      parsed.error.issues?.map(
        ({ path, message }) => `\`${path}\` ${message}`,
      ) ?? [parsed.error.message]
    );
  if (strictForms > 0) return ["it uses a form that only strict catalogs have"];
  return parsed.repairs.map(
    ({ path, message }) => `at \`${path}\` the parser had to ${message}`,
  );
}
