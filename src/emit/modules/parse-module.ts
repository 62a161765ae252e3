import type { Json, JsonObject } from "../../model/json.js";
import type { ImportExtension, Tool } from "../../model/tool.js";
import type { DecoderWriter } from "../decoders/writer.js";
import { block, namedList, quote, type Module } from "../print/code.js";
import { printRows } from "../print/data.js";
import { answerParsers, type WrittenAnswer } from "./answers.js";
import { documentedExport, memberExport } from "./exports.js";
import { printMarked } from "./marked-choices.js";
import { internalPath } from "./templates.js";

export interface ParsedTool {
  spec: Tool;
  /** All that the model is told of the tool, beside its schema. */
  description: string;
  /** In the form that any server takes, since a framework passes it on. */
  portableSchema: JsonObject;
  /** OpenAI's strict form of the schema, or why it has none. */
  strictSchema: JsonObject | string;
}

/** Writes `parse.ts`, which loads no tool's function and so suits a browser. */
export function parseModule(
  tools: ParsedTool[],
  answers: WrittenAnswer[],
  decoders: DecoderWriter,
  extension: ImportExtension,
): Module {
  const rows = printMarked(
    tools.map(({ spec, portableSchema, strictSchema, description }): Json => [
      spec.name,
      portableSchema,
      strictSchema,
      description,
    ]),
    "SchemaRow[]",
    printRows,
  );
  const added =
    answers.length > 0 ? answerParsers(answers, decoders) : undefined;
  const head = [
    `import * as decoders from "./decoders${extension}";`,
    namedList(
      "import",
      [
        "bindParseAnswer",
        "bindSchemas",
        ...(added?.decode ?? []),
        "type ParseAnswer",
        "type SchemaRow",
        "type Schemas",
      ],
      internalPath("decode", extension),
    ),
    namedList(
      "import",
      [
        "bindParse",
        ...new Set([...rows.imports, ...(added?.dispatch ?? [])]),
        "type Core",
        "type Parsers",
      ],
      internalPath("dispatch", extension),
    ),
    namedList("import type", ["Tools"], `./tools${extension}`),
  ];
  const parsers = tools.map(
    ({ spec }) =>
      `[${quote(spec.name)}, { decode: decoders.${decoders.forTool(spec)} }] as never,`,
  );
  const exports = [
    memberExport("parseArguments", "Core", "bindParse<Tools>(parsers)"),
    documentedExport(
      "parseAnswer",
      "ParseAnswer<Tools>",
      `bindParseAnswer<Tools>(${added ? "answerParsers" : "[]"})`,
    ),
    ...(added
      ? [
          documentedExport(
            "schemas",
            "Schemas<Tools> & AnswerSchemas<Tools>",
            // One expression, since Turbopack keeps a constant that only dropped code uses.
            `withAnswerSchemas(
  /* @__PURE__ */ bindSchemas<object>(parsers, schemaRows),
  answerParsers,
  answerRows,
)`,
          ),
        ]
      : [
          documentedExport(
            "schemas",
            "Schemas<Tools>",
            "bindSchemas(parsers, schemaRows)",
          ),
        ]),
  ];
  return {
    path: "parse.ts",
    sections: [
      { code: head.join("\n") },
      {
        bulk: [
          {
            text: `const parsers: Parsers = /* @__PURE__ */ new Map([${block(parsers).slice(1, -1)}]);`,
          },
          {
            comment: "A line a tool. `catalog.json` is the one for reading.",
            text: `export const schemaRows: SchemaRow[] = ${rows.text};`,
          },
          ...(added?.statements ?? []),
        ],
      },
      { code: exports.join("\n\n") },
    ],
  };
}
