import { isJsonObject } from "../../model/json.js";
import { quote, type Findings } from "../findings.js";
import type { JsonNode } from "../json-node.js";

/** One tool's definition, out of its provider's wrapping. */
export interface Definition {
  node: JsonNode;
  /** The name where it is the definition's key, as in an AI SDK tool set. */
  key?: string;
  /** The OpenAI namespace that holds it. */
  group?: string;
}

/** Where each provider puts a tool's arguments. */
export const INPUT_FIELDS = [
  "inputSchema",
  "parametersJsonSchema",
  "parameters",
];

/** What lies around tools in requests, results and files. */
const CONTAINERS = [
  "tools",
  "functionDeclarations",
  "functions",
  "toolConfig",
  "result",
  "config",
  "body",
  "function",
  "toolSpec",
];

/** Finds the tools in a bare list, a request body, a `tools/list` result or a single definition. */
export function findDefinitions(
  root: JsonNode,
  findings: Findings,
): Definition[] {
  const definitions: Definition[] = [];

  function visit(node: JsonNode, group?: string): void {
    const { value, parent } = node;
    if (Array.isArray(value))
      return node.items.forEach((item) => visit(item, group));
    const isListed = Array.isArray(parent?.value);
    const type = node.text("type");
    const inner = CONTAINERS.flatMap((name) => node.get(name) ?? []).filter(
      (field) => typeof field.value === "object",
    );
    const [input, wrapped] = [
      node.get(...INPUT_FIELDS),
      node.get("function", "toolSpec"),
    ];
    if (input && wrapped && isJsonObject(wrapped.value))
      findings.error(
        input,
        `${quote(input.key)} stands beside ${quote(wrapped.key)}, and belongs inside it.`,
        `Move it into ${quote(wrapped.key)}, next to "name".`,
      );
    else if (input && (isListed || inner.length === 0))
      definitions.push({ node, group });
    else if (inner.length) {
      for (const field of inner)
        visit(field, type === "namespace" ? node.text("name") : group);
      if (isListed) leaveOut(node, inner);
    } else if (isToolSet(node))
      for (const [key, child] of node.children)
        definitions.push({ node: child, key: String(key), group });
    else if (isFunction(node, isListed)) definitions.push({ node, group });
    else if (isListed && isJsonObject(value))
      findings.warn(
        node,
        `${quote(type ?? Object.keys(value).join())} is the provider's own, not a function tool, so it is left out.`,
      );
    else if (isListed)
      findings.error(node, `${quote(value)} is not a tool definition.`);
  }

  function leaveOut(wrapper: JsonNode, inner: JsonNode[]): void {
    for (const [name, field] of wrapper.fields)
      if (!inner.includes(field) && name !== "type" && name !== "name")
        findings.warn(
          field,
          `${quote(field.key)} stands outside any tool, so it is left out.`,
        );
  }

  visit(root);
  return definitions;
}

/** A tool that gives no schema, and so takes no arguments. */
function isFunction(node: JsonNode, isListed: boolean): boolean {
  const type = node.text("type");
  if (type) return type === "function";
  const isWrapped = /^(function|tool_?spec)$/i.test(String(node.key));
  return (
    isWrapped || (isListed && node.get("name", "description") !== undefined)
  );
}

function isToolSet(node: JsonNode): boolean {
  const children = [...node.children.values()];
  return (
    children.length > 0 && children.every((child) => child.get(...INPUT_FIELDS))
  );
}
