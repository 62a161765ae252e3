import { assignment } from "../print/code.js";

/** What an editor shows for each export of the output, a sentence or two a line. */
const DOCS: Record<string, string[]> = {
  parseArguments: [
    "Checks a tool's arguments, given as JSON text or as a value, and corrects",
    "unambiguous mistakes. Runs no tool and never throws: test `ok`.",
  ],
  parseAnswer: [
    "Reads a model's text as an `@answer` type. It finds the JSON amid prose, and",
    "corrects unambiguous mistakes. No text makes it throw: test `ok`.",
  ],
  schemas: [
    "Each tool's arguments and each answer, as a Standard (JSON) Schema.",
    "Give `schemas[name].strict` to a framework that forces OpenAI's strict mode.",
  ],
  dispatch: [
    "Runs one call: checks its arguments, asks for any approval, and calls the",
    "function. Never rejects: a failure is a result whose `ok` is false.",
  ],
  dispatchAll: [
    "Runs a turn's calls, and gives their results in the same order. Only",
    "neighbouring `@readonly` calls run at the same time. Never rejects.",
  ],
  searchTools: [
    "The names of the tools that best fit a query, best first. It compares words,",
    "in this process: no model and no network.",
  ],
  asTools: [
    "These tools, with their own parser and context, as the `extraTools` of",
    "another catalog.",
  ],
  mcpTools: [
    "The tools of a connected MCP client, as `extraTools`. They run one at a",
    "time and without approval, unless the options say otherwise.",
  ],
  tracing: [
    "Middleware that gives each call an OpenTelemetry `execute_tool` span.",
  ],
  toolOptions: [
    "The request fields that offer the tools, to spread into a request.",
  ],
  parseResponse: [
    "Reads a whole response into its text, calls, stop reason and usage.",
  ],
  formatResults: ["The messages that give a turn's results back to the model."],
  createAccumulator: [
    "Collects a streamed response: `push` each event, then `finish`. The",
    "listener hears of text and calls as they arrive.",
  ],
  run: [
    "Carries a conversation on: sends the request, runs the tools that the model",
    "calls, and sends their results, until it answers or the run must pause.",
    "The outcome's `stop` says which, and its `messages` can be sent again.",
  ],
  callTool: [
    "Answers the `params` of one `tools/call` request. Never rejects.",
  ],
  register: [
    "Adds the tools to an `McpServer` or `Server` of the MCP SDK, v2 or v1.",
  ],
  createTools: [
    "The tools as a `ToolSet`, for the AI SDK's `generateText` and `streamText`.",
  ],
};

/**
 * A documented constant, which a bundler drops unless it is imported. One
 * declaration each, as `isolatedDeclarations` allows no destructured export.
 */
export function documentedExport(
  name: string,
  type: string,
  value: string,
): string {
  const lines = DOCS[name]!;
  const comment =
    lines.length === 1
      ? `/** ${lines[0]} */`
      : `/**\n * ${lines.join("\n * ")}\n */`;
  const pure = value.endsWith(")") ? `/* @__PURE__ */ ${value}` : value;
  return `${comment}\n${assignment(`export const ${name}: ${type}`, pure)}`;
}

/** The same for a member of one of the runtime's interfaces, such as `Api`. */
export const memberExport = (
  name: string,
  owner: string,
  value: string,
): string => documentedExport(name, `${owner}<Tools>["${name}"]`, value);
