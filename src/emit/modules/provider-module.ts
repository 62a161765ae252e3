import type { Json, JsonObject } from "../../model/json.js";
import type { ImportExtension } from "../../model/tool.js";
import { namedList, type Module } from "../print/code.js";
import { printData } from "../print/data.js";
import { memberExport } from "./exports.js";
import { printMarked } from "./marked-choices.js";
import { internalPath } from "./templates.js";

export interface ProviderContents {
  id: string;
  tools: JsonObject[];
  answers: { name: string; schema: JsonObject; strict: boolean }[];
  /** A further argument for the adapter's `bind`. */
  extra: Json | undefined;
  exports: readonly string[];
}

/** Writes one provider's file: its catalog, and its adapter bound to the table. */
export function providerModule(
  { id, tools, answers, extra, exports: names }: ProviderContents,
  extension: ImportExtension,
): Module {
  const catalog = printMarked(tools, "CatalogTool[]", (list) =>
    printData(list, undefined, 37),
  );
  const formats = printMarked(
    answers.map(({ name, schema, strict }) => ({ name, schema, strict })),
    "AnswerFormat[]",
    (list) => printData(list, undefined, 38),
  );
  const ifAnswers = <Item>(...items: Item[]) =>
    answers.length > 0 ? items : [];
  const head = [
    ...ifAnswers(
      namedList(
        "import",
        ["withAnswers", "type AnswerFormat"],
        internalPath("conversation", extension),
      ),
    ),
    namedList(
      "import",
      [...new Set(["lazily", ...catalog.imports, ...formats.imports])],
      internalPath("dispatch", extension),
    ),
    namedList(
      "import",
      [...ifAnswers("answerWire"), "bind", "type Api", "type CatalogTool"],
      internalPath(id, extension),
    ),
    ...ifAnswers(namedList("import", ["answerParsers"], `./parse${extension}`)),
    namedList(
      "import",
      [...ifAnswers("shownAnswers"), "table", "type Tools"],
      `./tools${extension}`,
    ),
  ];
  const more =
    extra === undefined ? "" : `, ${printData(extra, undefined, 52)}`;
  return {
    path: `${id}.ts`,
    sections: [
      { code: head.join("\n") },
      {
        bulk: [
          {
            comment: "The catalog, in the provider's own shape.",
            text: `export const tools: CatalogTool[] = ${catalog.text};`,
          },
          {
            text: `const member = /* @__PURE__ */ lazily(() => bind<Tools>(table, tools${more}));`,
          },
          ...ifAnswers(
            { text: `const answerFormats: AnswerFormat[] = ${formats.text};` },
            {
              text: `const runWithAnswers = /* @__PURE__ */ withAnswers(\n  /* @__PURE__ */ member("run"), () => table, answerParsers, answerFormats, answerWire, shownAnswers,\n);`,
            },
          ),
        ],
      },
      {
        code: names
          .map((name) =>
            memberExport(
              name,
              "Api",
              name === "run" && answers.length > 0
                ? "runWithAnswers"
                : `member("${name}")`,
            ),
          )
          .join("\n\n"),
      },
    ],
  };
}
