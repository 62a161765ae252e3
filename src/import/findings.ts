import type { Diagnostic, Position } from "../model/diagnostic.js";
import type { JsonNode, JsonPath } from "./json-node.js";

interface Finding extends Omit<Diagnostic, "at"> {
  nodes: Set<JsonNode>;
}

/** Gathers diagnostics. Catalogs repeat their habits, so a cause is told once, with all its places. */
export class Findings {
  readonly #locate: (path: JsonPath) => Position;
  readonly #byMessage = new Map<string, Finding>();

  constructor(locate: (path: JsonPath) => Position) {
    this.#locate = locate;
  }

  positionOf(node: JsonNode): Position {
    return this.#locate(node.path);
  }

  warn(node: JsonNode, message: string, fix?: string): void {
    this.#add(node, { severity: "warning", message, fix });
  }

  error(node: JsonNode, message: string, fix?: string): void {
    this.#add(node, { severity: "error", message, fix });
  }

  get diagnostics(): Diagnostic[] {
    return [...this.#byMessage.values()].map(({ nodes, ...finding }) => {
      const [first, ...others] = [...nodes] as [JsonNode, ...JsonNode[]];
      const also = others.map(
        (node) => `${placeOf(node)} (line ${this.positionOf(node).line})`,
      );
      const message = `${placeOf(first)}: ${finding.message}`;
      return {
        ...finding,
        message: also.length
          ? `${message} Also at ${also.join(", ")}.`
          : message,
        at: this.positionOf(first),
      };
    });
  }

  #add(node: JsonNode, finding: Omit<Finding, "nodes">): void {
    const known = this.#byMessage.get(finding.message);
    if (known) known.nodes.add(node);
    else
      this.#byMessage.set(finding.message, {
        ...finding,
        nodes: new Set([node]),
      });
  }
}

const HOLDS_NAMES = new Set(["properties", "$defs", "definitions", "defs"]);

/** Such as `search.filter.labels`: the tool, then the names on the way down. */
function placeOf(node: JsonNode): string {
  const names: string[] = [];
  for (const { title, key, parent } of node.lineage) {
    if (title) return [title, ...names.reverse()].join(".");
    if (HOLDS_NAMES.has(String(parent?.key))) names.push(String(key));
  }
  return names.reverse().join(".") || "catalog";
}

/** A value for a message, cut to a readable length. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}
