import type { Json, JsonObject } from "../../model/json.js";
import type { ImportExtension } from "../../model/tool.js";
import { namedList, type Module } from "../print/code.js";
import { printData } from "../print/data.js";
import { memberExport } from "./exports.js";
import { printMarked } from "./marked-choices.js";
import { internalPath } from "./templates.js";

/** Writes one provider's file: its catalog, and its adapter bound to the table. */
export function providerModule(
  id: string,
  tools: JsonObject[],
  extra: Json | undefined,
  names: readonly string[],
  extension: ImportExtension,
): Module {
  const catalog = printMarked(tools, "CatalogTool[]", (list) =>
    printData(list, undefined, 37),
  );
  const head = [
    namedList(
      "import",
      ["lazily", ...catalog.imports],
      internalPath("dispatch", extension),
    ),
    namedList(
      "import",
      ["bind", "type Api", "type CatalogTool"],
      internalPath(id, extension),
    ),
    namedList("import", ["table", "type Tools"], `./tools${extension}`),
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
        ],
      },
      {
        code: names
          .map((name) => memberExport(name, "Api", `member("${name}")`))
          .join("\n\n"),
      },
    ],
  };
}
