import type { Json, JsonObject } from "../../model/json.js";
import type { ImportExtension } from "../../model/tool.js";
import { assignment, namedList, type Module } from "../print/code.js";
import { printData, printRows } from "../print/data.js";
import { internalPath } from "./templates.js";

/** One declaration each, as `isolatedDeclarations` allows no destructured export. */
function exportOf(name: string, type: string, value: string): string {
  return assignment(
    `export const ${name}: ${type}<Tools>["${name}"]`,
    `/* @__PURE__ */ ${value}`,
  );
}

export function providerModule(
  id: string,
  tools: JsonObject[],
  extra: Json | undefined,
  names: readonly string[],
  extension: ImportExtension,
): Module {
  const head = [
    namedList(
      "import",
      ["bind", "type Api", "type CatalogTool"],
      internalPath(id, extension),
    ),
    namedList("import", ["lazily"], internalPath("dispatch", extension)),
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
            text: `export const tools: CatalogTool[] = ${printData(tools, undefined, 37)};`,
          },
          {
            text: `const member = /* @__PURE__ */ lazily(() => bind<Tools>(table, tools${more}));`,
          },
        ],
      },
      {
        code: names
          .map((name) => exportOf(name, "Api", `member("${name}")`))
          .join("\n"),
      },
    ],
  };
}

/** A line a tool: `catalog.json` has the same schemas laid out for reading. */
export function schemasModule(
  schemas: [name: string, schema: JsonObject][],
): Module {
  const text = `export const inputSchemas: [name: string, schema: object][] = ${printRows(schemas)};`;
  return {
    path: "schemas.ts",
    sections: [
      {
        bulk: [
          { comment: "Each tool's arguments, as JSON Schema 2020-12.", text },
        ],
      },
    ],
  };
}

export function indexModule(extension: ImportExtension): Module {
  const from = (path: string) => `./${path}${extension}`;
  const code = [
    namedList(
      "import",
      ["bindSchemas", "type Schemas"],
      from("internal/decode"),
    ),
    namedList(
      "import",
      [
        "bindDispatch",
        "bindDispatchAll",
        "bindParse",
        "type Core",
        "type DispatchOptions as Options",
        "type ToolEvent as Event",
        "type ToolResult as Result",
      ],
      from("internal/dispatch"),
    ),
    namedList("import", ["inputSchemas"], from("schemas")),
    namedList(
      "import",
      ["table", "type ToolArguments", "type Tools"],
      from("tools"),
    ),
    "",
    namedList(
      "export type",
      ["Issue", "ToolCall", "ToolFailure"],
      from("internal/dispatch"),
    ),
    namedList(
      "export",
      ["content", "type ToolContent"],
      from("internal/results"),
    ),
    namedList("export type", ["Turn", "Usage"], from("internal/conversation")),
    namedList(
      "export type",
      ["ToolArguments", "ToolContext", "ToolGroup", "ToolReturns"],
      from("tools"),
    ),
    "",
    "export type ToolName = keyof ToolArguments;",
    "export type ToolResult = Result<Tools>;",
    "export type ToolEvent = Event<Tools>;",
    "export type DispatchOptions = Options<Tools>;",
    "",
    "const getTable = () => table;",
    "",
    exportOf("parseArguments", "Core", "bindParse<Tools>(getTable)"),
    exportOf("dispatch", "Core", "bindDispatch<Tools>(getTable)"),
    exportOf("dispatchAll", "Core", "bindDispatchAll<Tools>(getTable)"),
    "",
    "/** Each tool's arguments, as a Standard Schema and a Standard JSON Schema. */",
    "export const schemas: Schemas<Tools> = /* @__PURE__ */ bindSchemas<Tools>(\n  getTable,\n  inputSchemas,\n);",
  ];
  return { path: "index.ts", sections: [{ code: code.join("\n") }] };
}
