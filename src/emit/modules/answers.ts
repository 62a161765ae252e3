// What the generated modules gain in a project that marks an `@answer`.
import { rootOf, type Answer } from "../../model/answer.js";
import { choiceKeysOf } from "../../model/choices.js";
import type { JsonObject } from "../../model/json.js";
import { reachable } from "../../model/shape.js";
import type { DecoderWriter } from "../decoders/writer.js";
import { block, quote, typeKey, type Statement } from "../print/code.js";
import { printRows } from "../print/data.js";
import { printMarked } from "./marked-choices.js";
import type { ProjectionWriter } from "./projections.js";
import type { RuntimeImports } from "./runtime-imports.js";
import { shownArguments } from "./shown-arguments.js";
import type { ToolFiles } from "./tool-files.js";

export interface WrittenAnswer {
  spec: Answer;
  schema: JsonObject;
  /** OpenAI's strict form, in its envelope, or why it has none. */
  strictSchema: JsonObject | string;
}

/** For `tools.ts`: the marked types themselves, by name. */
export function answerTypes(answers: Answer[], files: ToolFiles): Statement {
  const members = answers.map(({ name, source, specifier, path }) => {
    const namespace = files.namespaceOfModule(specifier ?? source.file, false);
    return `${typeKey(name)}: ${[namespace, ...path].join(".")};`;
  });
  return {
    comment: "The types that a run can end with.",
    text: `export interface Answers ${block(members)}`,
  };
}

/** For `tools.ts`: what an outcome's JSON shows of each answer whose schema may fill in a hidden key. */
export function answerProjections(
  answers: Answer[],
  projections: ProjectionWriter,
  imports: RuntimeImports,
): Statement {
  const rows = answers.flatMap(({ name, shape }) => {
    const shown = shownArguments(shape);
    return shown ? `[${quote(name)}, ${projections.of(shown, name)}],` : [];
  });
  return {
    text: `export const shownAnswers: [string, ${imports.use("Projection")}][] = [${block(rows).slice(1, -1)}];`,
  };
}

/** For `parse.ts`, with the names that it then needs of `decode` and `dispatch`. */
export function answerParsers(
  answers: WrittenAnswer[],
  decoders: DecoderWriter,
): { statements: Statement[]; decode: string[]; dispatch: string[] } {
  const decode = new Set(["answerParser", "withAnswerSchemas"]);
  const parsers = answers.map(({ spec }) => {
    const type = `Tools["answers"][${quote(spec.name)}]`;
    let decoder = `decoders.${decoders.forAnswer(spec)}`;
    if ([...reachable(spec.shape)].some(({ nominal }) => nominal)) {
      decoder = `/* @__PURE__ */ declared<${type}>(${decoder})`;
      decode.add("declared");
    }
    const rest = [rootOf(spec), ...choiceKeysOf(spec.shape)].map(quote);
    return `/* @__PURE__ */ answerParser<${type}>(${quote(spec.name)}, ${decoder}, ${rest.join(", ")}),`;
  });
  const rows = printMarked(
    answers.map(({ spec, schema, strictSchema }) => [
      spec.name,
      schema,
      strictSchema,
    ]),
    "SchemaRow[]",
    printRows,
  );
  return {
    statements: [
      {
        text: `export const answerParsers: AnswerParser[] = [${block(parsers).slice(1, -1)}];`,
      },
      { text: `const answerRows: SchemaRow[] = ${rows.text};` },
    ],
    decode: [...decode, "type AnswerParser", "type AnswerSchemas"],
    dispatch: rows.imports,
  };
}
