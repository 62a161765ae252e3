import type { ImportExtension } from "../../model/tool.js";
import { namedList, type Module } from "../print/code.js";
import { documentedExport, memberExport } from "./exports.js";

const PARSERS = ["parseAnswer", "parseArguments", "schemas"];

/** Writes `index.ts`: all that belongs to no provider. */
export function indexModule(
  extension: ImportExtension,
  hasServerSchemas = false,
): Module {
  const from = (keyword: string, path: string, names: string): string =>
    namedList(keyword, names.split(", "), `./${path}${extension}`);
  const head = [
    from(
      "import",
      "internal/dispatch",
      "bindAsTools, bindDispatch, bindDispatchAll, listMcpTools, traceCalls, type Core, type DispatchOptions as Options, type Middleware, type PendingCall as Pending, type ToolEvent as Event, type ToolResult as Result",
    ),
    from(
      "import",
      "internal/search",
      "bindSearch, catalogIndex, type SearchTools",
    ),
    hasServerSchemas
      ? `import * as parse from "./parse${extension}";`
      : from("import", "parse", "schemaRows"),
    from(
      "import",
      "tools",
      `${hasServerSchemas ? "serverSchemas, " : ""}table, type ToolArguments, type ToolGroup, type Tools`,
    ),
    ...(hasServerSchemas
      ? [from("import", "internal/decode", "withServerSchemas")]
      : []),
    "",
    from("export type", "internal/conversation", "Turn, Usage"),
    from(
      "export type",
      "internal/dispatch",
      "ExtraTool, Issue, Serialised, ToolCall, ToolFailure",
    ),
    from("export", "internal/results", "content, type ToolContent"),
    ...(hasServerSchemas ? [] : [from("export", "parse", PARSERS.join(", "))]),
    from(
      "export type",
      "tools",
      "ToolArguments, ToolChoices, ToolContext, ToolGroup, ToolReturns",
    ),
  ];
  const body = [
    "export type ToolName = keyof ToolArguments;",
    "/** How a call ended. It narrows on `ok`, and then on `name`. */\nexport type ToolResult = Result<Tools>;",
    "/** A call that a paused run waits for. `Serialised<PendingCall>` is its JSON. */\nexport type PendingCall = Pending<Tools>;",
    "/** What `onEvent` hears. It narrows on `type`. `Answer` names a run's answer. */\nexport type ToolEvent<Answer = never> = Event<Tools, Answer>;",
    "/** `Only` names the tools and groups whose context is there. */\nexport type DispatchOptions<Only = ToolName | ToolGroup> = Options<Tools, Only>;",
    "/** Wraps a function. With `never`, it fits any `only`, and its context is partial. */\nexport type ToolMiddleware<Only = ToolName> = Middleware<Tools, Only>;",
    "const getTable = () => table;",
    ...(hasServerSchemas ? PARSERS : []).map((name) =>
      documentedExport(
        name,
        `typeof parse.${name}`,
        `withServerSchemas(() => serverSchemas(), parse.${name})`,
      ),
    ),
    memberExport("dispatch", "Core", "bindDispatch<Tools>(getTable)"),
    memberExport("dispatchAll", "Core", "bindDispatchAll<Tools>(getTable)"),
    memberExport(
      "asTools",
      "Core",
      `bindAsTools<Tools>(getTable, ${hasServerSchemas ? "parse." : ""}schemaRows)`,
    ),
    memberExport("mcpTools", "Core", "listMcpTools"),
    memberExport("tracing", "Core", "traceCalls"),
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
