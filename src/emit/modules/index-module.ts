import type { ImportExtension } from "../../model/tool.js";
import { namedList, type Module } from "../print/code.js";
import { documentedExport, memberExport } from "./exports.js";

/** Writes `index.ts`: all that belongs to no provider. */
export function indexModule(extension: ImportExtension): Module {
  const from = (keyword: string, path: string, names: string): string =>
    namedList(keyword, names.split(", "), `./${path}${extension}`);
  const head = [
    from(
      "import",
      "internal/dispatch",
      "bindDispatch, bindDispatchAll, type Core, type DispatchOptions as Options, type ToolEvent as Event, type ToolResult as Result",
    ),
    from(
      "import",
      "internal/search",
      "bindSearch, catalogIndex, type SearchTools",
    ),
    from("import", "tools", "table, type ToolArguments, type Tools"),
    "",
    from("export type", "internal/conversation", "Turn, Usage"),
    from("export type", "internal/dispatch", "Issue, ToolCall, ToolFailure"),
    from("export", "internal/results", "content, type ToolContent"),
    from("export", "parse", "parseArguments, schemas"),
    from(
      "export type",
      "tools",
      "ToolArguments, ToolContext, ToolGroup, ToolReturns",
    ),
  ];
  const body = [
    "export type ToolName = keyof ToolArguments;",
    "/** How a call ended. It narrows on `ok`, and then on `name`. */\nexport type ToolResult = Result<Tools>;",
    "/** What `onEvent` hears. It narrows on `type`. */\nexport type ToolEvent = Event<Tools>;",
    "export type DispatchOptions = Options<Tools>;",
    "const getTable = () => table;",
    memberExport("dispatch", "Core", "bindDispatch<Tools>(getTable)"),
    memberExport("dispatchAll", "Core", "bindDispatchAll<Tools>(getTable)"),
    documentedExport(
      "searchTools",
      "SearchTools<Tools>",
      "bindSearch(getTable, catalogIndex)",
    ),
  ];
  return {
    path: "index.ts",
    sections: [{ code: head.join("\n") }, { code: body.join("\n\n") }],
  };
}
