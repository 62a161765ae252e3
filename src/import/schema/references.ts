import { unescape } from "node:querystring";
import type { JsonNode } from "../json-node.js";

/** The address of a schema that gives none, so that relative ones have a base. */
const NO_ADDRESS = "schema:/root";

/** Keywords that hold plain values, in which `$id` is a key like any other. */
const HOLDS_VALUES = new Set(["enum", "const", "default", "examples"]);

/** The schemas under one node that have an `$id` or an anchor. */
class Identifiers {
  /** By address, by `address#anchor`, and last by the bare text of either. */
  readonly schemas = new Map<string, JsonNode>();
  /** The address that holds within each node. */
  readonly bases = new Map<JsonNode, string>();
  readonly dynamicAnchors = new Map<string, JsonNode[]>();

  constructor(root: JsonNode) {
    const nodes = [root];
    for (const node of nodes) {
      const outer = this.bases.get(node.parent!) ?? NO_ADDRESS;
      // Before 2019, an anchor is written as `"$id": "#name"`.
      const [address, oldAnchor] = split(
        node.text("$id") ?? node.text("id") ?? "",
      );
      const base = absolute(address, outer);
      this.bases.set(node, base);
      if (address || node === root) this.#add(node, base, address);
      const dynamic =
        node.get("$recursiveAnchor")?.value === true
          ? ""
          : node.text("$dynamicAnchor");
      for (const anchor of [oldAnchor, node.text("$anchor"), dynamic])
        if (anchor) this.#add(node, `${base}#${anchor}`, `#${anchor}`);
      if (dynamic !== undefined) {
        if (!this.dynamicAnchors.has(dynamic))
          this.dynamicAnchors.set(dynamic, []);
        this.dynamicAnchors.get(dynamic)!.push(node);
      }
      const holdsNames = /^(properties|\$defs|definitions)$/.test(
        String(node.key),
      );
      for (const [key, child] of node.children)
        if (
          typeof child.value === "object" &&
          (holdsNames || !HOLDS_VALUES.has(String(key)))
        )
          nodes.push(child);
    }
  }

  #add(node: JsonNode, ...keys: string[]): void {
    for (const key of keys)
      if (!this.schemas.has(key)) this.schemas.set(key, node);
  }
}

const known = new WeakMap<JsonNode, Identifiers>();

function identifiersUnder(node: JsonNode): Identifiers {
  if (!known.has(node)) known.set(node, new Identifiers(node));
  return known.get(node)!;
}

/** Resolves a reference in the schema `root`, within its file. Nothing is ever fetched. */
export function resolveReference(
  root: JsonNode,
  from: JsonNode,
  reference: string,
): JsonNode | undefined {
  const [address, fragment] = split(reference);
  const isAnchor = fragment !== "" && !fragment.startsWith("/");
  const keys = isAnchor ? [] : fragment.split("/").slice(1).map(decodeKey);
  const { lineage } = from;
  if (!address && !isAnchor) {
    // The base that the standard names comes first. After it come all that enclose
    // the reference: a model's schema pasted under a property keeps its `$defs`
    // there, and some catalogs keep theirs at the top of the file.
    const resource = lineage.find(
      (node) => node === root || /^[^#]/.test(node.text("$id") ?? ""),
    );
    return [resource ?? root, ...lineage]
      .map((base) => keys.reduce(step, base))
      .find(Boolean);
  }
  const anchor = isAnchor ? `#${fragment}` : "";
  for (const scope of [root, lineage.at(-1)!]) {
    const { schemas, bases } = identifiersUnder(scope);
    const base = bases.get(from) ?? NO_ADDRESS;
    const target =
      schemas.get(absolute(address, base) + anchor) ??
      schemas.get(address + anchor);
    if (target) return keys.reduce(step, target);
  }
  return undefined;
}

/** The schemas that a dynamic reference may mean, the outermost first. Which one depends on the way to it. */
export function dynamicTargets(root: JsonNode, reference: string): JsonNode[] {
  return identifiersUnder(root).dynamicAnchors.get(split(reference)[1]) ?? [];
}

function split(reference: string): [address: string, fragment: string] {
  const [address = "", fragment = ""] = reference.split(/#(.*)/s);
  return [address, fragment];
}

function absolute(address: string, base: string): string {
  if (!address) return base;
  return URL.canParse(address, base) ? new URL(address, base).href : address;
}

function step(node: JsonNode | undefined, key: string): JsonNode | undefined {
  if (!node) return undefined;
  return node.children.get(Array.isArray(node.value) ? Number(key) : key);
}

function decodeKey(segment: string): string {
  return unescape(segment).replaceAll("~1", "/").replaceAll("~0", "~");
}
