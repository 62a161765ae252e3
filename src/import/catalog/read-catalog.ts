import type { JsonFile } from "../../support/json-file.js";
import type { AnswerSpec } from "../../model/answer.js";
import { CATALOG_VERSION } from "../../model/catalog-format.js";
import {
  DiagnosticError,
  hasErrors,
  type Diagnostic,
} from "../../model/diagnostic.js";
import { isJsonObject, type Json } from "../../model/json.js";
import type { ObjectShape, Shape } from "../../model/shape.js";
import { TOOL_FLAGS, type ToolFlag, type ToolSpec } from "../../model/tool.js";
import { matchesShape } from "../../model/matches-shape.js";
import { asArguments, NO_ARGUMENTS } from "./arguments.js";
import { findDefinitions, INPUT_FIELDS, type Definition } from "./envelopes.js";
import { Findings, quote } from "../findings.js";
import { JsonNode } from "../json-node.js";
import type { OtherKeys } from "../schema/context.js";
import { SchemaReader } from "../schema/reader.js";

export interface ImportedTool extends ToolSpec {
  /** Whether the catalog asked its provider to enforce the schema. */
  strict: boolean;
  /** Of its arguments. */
  otherKeys: OtherKeys;
}

export interface ImportedCatalog {
  /** Under their names as written, which may repeat or suit no provider. */
  tools: ImportedTool[];
  /** Only a `catalog.json` has any. */
  answers: AnswerSpec[];
  /** Whether it is a `catalog.json` that Toolwright wrote. */
  isOwn: boolean;
  diagnostics: Diagnostic[];
}

/** What providers call the flags that `catalog.json` names as the tags do. */
const FLAG_FIELDS: Record<ToolFlag, string> = {
  readonly: "readOnlyHint",
  idempotent: "idempotentHint",
  destructive: "destructiveHint",
  approval: "needsApproval",
  defer: "deferLoading",
  external: "external",
};

/** Reads any provider's catalog, or a `catalog.json`, into the model. */
export function readCatalog(file: JsonFile): ImportedCatalog {
  const root = new JsonNode(file.value as Json);
  const findings = new Findings(file.positionOf);
  const closed = isOwnCatalog(root, findings);
  const tools = findDefinitions(root, findings).flatMap(
    (definition) => readTool(definition, findings, closed) ?? [],
  );
  const answers = closed ? readAnswers(root, findings) : [];
  const { diagnostics } = findings;
  if (tools.length === 0 && !closed && !hasErrors(diagnostics))
    diagnostics.push({
      severity: "error",
      message: "There are no function tools in this file.",
      fix: 'Give a list of tool definitions, a request body with "tools", or the result of MCP\'s tools/list.',
      at: findings.positionOf(root),
    });
  return { tools, answers, isOwn: closed, diagnostics };
}

export function answersLeftOut(
  answers: readonly AnswerSpec[],
  command: string,
): Diagnostic[] {
  return answers.map(({ name, source: at }) => ({
    severity: "warning",
    message: `The answer ${name} is left out, as ${command} writes only tools.`,
    at,
  }));
}

function isOwnCatalog(root: JsonNode, findings: Findings): boolean {
  const version = root.get("version");
  const isOwn = /toolwright/i.test(root.text("$comment") ?? "");
  if (!version || !isOwn) return false;
  if (typeof version.value === "number" && version.value <= CATALOG_VERSION)
    return true;
  throw new DiagnosticError({
    message: `This catalog has format version ${quote(version.value)}, and this Toolwright reads versions up to ${CATALOG_VERSION}.`,
    fix: "Upgrade Toolwright.",
    at: findings.positionOf(version),
  });
}

function readAnswers(root: JsonNode, findings: Findings): AnswerSpec[] {
  return (root.get("answers")?.items ?? []).flatMap((node) => {
    const [name, schema] = [node.text("name"), node.get("schema")];
    if (!name || !schema) {
      findings.error(node, 'An answer needs a "name" and a "schema".');
      return [];
    }
    const shape = readResult(unwrap(schema, name), findings, true);
    return shape ? { name, source: findings.positionOf(node), shape } : [];
  });
}

function readTool(
  { node, key, group }: Definition,
  findings: Findings,
  closed: boolean,
): ImportedTool | undefined {
  const unread = new Set([
    ...node.fields.values(),
    ...(node.get("annotations")?.fields.values() ?? []),
  ]);
  /** The first of the fields, on the tool or among its MCP annotations, whose value is of the type. */
  function take(
    type: "string" | "number" | "boolean" | "object",
    ...names: string[]
  ): JsonNode | undefined {
    const fields = names
      .flatMap((name) => [node.get(name), node.get("annotations")?.get(name)])
      .filter((field) => field && typeof field.value === type) as JsonNode[];
    for (const field of fields)
      if (field.value === fields[0]!.value) unread.delete(field);
    return fields[0];
  }
  const text = (...names: string[]) =>
    (take("string", ...names)?.value as string | undefined)?.trim();

  const name = text("name") || key;
  if (!name) {
    findings.error(node, "This tool has no name.", 'Add "name" with a string.');
    return undefined;
  }
  node.title = name;
  take("string", "type");
  take("object", "annotations");
  const input = take("object", ...INPUT_FIELDS) ?? node.get(...INPUT_FIELDS);
  const output = take(
    "object",
    "outputSchema",
    "responseJsonSchema",
    "response",
  );
  const otherKeys: OtherKeys = otherKeysOf(closed);
  const args = readArguments(input && unwrap(input, name), findings, otherKeys);
  const tool: ImportedTool = {
    name,
    source: findings.positionOf(node),
    description: text("description") || undefined,
    arguments: args,
    result:
      output && readResult(unwrap(output, `${name} result`), findings, closed),
    resultDescription: text("returns"),
    deprecated:
      text("deprecated") ??
      (take("boolean", "deprecated")?.value ? "" : undefined),
    label: text("label", "title") || undefined,
    groups: [
      ...(take("object", "groups")?.items.map(({ value }) => String(value)) ??
        []),
      ...(group ? [group] : []),
    ],
    timeout: take("number", "timeout")?.value as number | undefined,
    examples: readExamples(
      take("object", "examples", "inputExamples"),
      args,
      findings,
    ),
    strict: take("boolean", "strict")?.value === true,
    otherKeys,
  };
  for (const flag of TOOL_FLAGS)
    if (take("boolean", flag, FLAG_FIELDS[flag])?.value) tool[flag] = true;
  if (tool.readonly && tool.destructive) {
    findings.warn(
      node,
      "It is marked both read-only and destructive. MCP heeds the second only without the first, so it is left out.",
    );
    delete tool.destructive;
  }
  // No tag says "harmless", and MCP takes silence to mean destructive.
  const hint = node.get("annotations")?.get(FLAG_FIELDS.destructive);
  if (hint?.value === false && !tool.readonly) unread.add(hint);
  for (const field of unread)
    if (field !== input)
      findings.warn(
        field,
        `${quote(field.key)}${field === hint ? ": false" : ""} has no counterpart in a tool's tags, so it is left out.`,
      );
  return tool;
}

function otherKeysOf(closed: boolean): OtherKeys {
  return { areClosedByDefault: closed, areSharedByBranches: !closed };
}

/** Bedrock puts the schema under `json`, and the AI SDK under `jsonSchema`. */
function unwrap(field: JsonNode, title: string): JsonNode {
  const schema = field.get("json", "jsonSchema") ?? field;
  schema.title = title;
  return schema;
}

function readArguments(
  node: JsonNode | undefined,
  findings: Findings,
  otherKeys: OtherKeys,
): ObjectShape {
  if (!node) return NO_ARGUMENTS;
  if (!isJsonObject(node.value) && node.value !== true) {
    findings.error(
      node,
      `${quote(node.value)} is not a JSON Schema.`,
      'Write { "type": "object", "properties": { … } }.',
    );
    return NO_ARGUMENTS;
  }
  const args = asArguments(
    new SchemaReader(node, findings, otherKeys).read(),
    node,
    findings,
  );
  // A bare `{"type": "object"}` is how most catalogs say that a tool takes nothing.
  const saysOpen = node.get(
    "additionalProperties",
    "patternProperties",
    "$ref",
    "allOf",
  );
  return args.properties.length || saysOpen
    ? args
    : { ...args, rest: undefined };
}

function readResult(
  node: JsonNode,
  findings: Findings,
  closed: boolean,
): Shape | undefined {
  const shape = new SchemaReader(node, findings, otherKeysOf(closed)).read();
  if (!shape)
    findings.warn(node, "No value fits this schema, so it is left out.");
  return shape;
}

function readExamples(
  list: JsonNode | undefined,
  args: ObjectShape,
  findings: Findings,
): ToolSpec["examples"] {
  return (list?.items ?? []).flatMap((item) => {
    // The AI SDK wraps each example in `input`.
    const value = [item.value, item.get("input")?.value].find(
      (candidate) => isJsonObject(candidate) && matchesShape(args, candidate),
    );
    if (isJsonObject(value)) return { value, at: findings.positionOf(item) };
    findings.warn(
      item,
      "The example does not fit the tool's arguments, so it is left out.",
    );
    return [];
  });
}
