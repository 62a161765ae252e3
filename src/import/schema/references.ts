import { unescape } from "node:querystring";
import type { JsonNode } from "../json-node.js";

/** Resolves the `$ref`s of one schema within its file. Nothing is ever fetched. */
export class References {
  readonly #root: JsonNode;
  #identified: Map<string, JsonNode> | undefined;

  constructor(root: JsonNode) {
    this.#root = root;
  }

  resolve(from: JsonNode, reference: string): JsonNode | undefined {
    const [address = "", fragment = ""] = reference.split(/#(.*)/s);
    if (fragment && !fragment.startsWith("/"))
      return this.#find(`#${fragment}`);
    const keys = fragment.split("/").slice(1).map(decodeKey);
    for (const base of address ? [this.#find(address)] : this.#basesOf(from)) {
      const target = keys.reduce(step, base);
      if (target) return target;
    }
    return undefined;
  }

  /**
   * The base that the standard names comes first. After it come all that
   * enclose the reference: a model's schema pasted under a property keeps its
   * `$defs` there, and some catalogs keep theirs at the top of the file.
   */
  #basesOf(from: JsonNode): JsonNode[] {
    const { lineage } = from;
    const resource = lineage.find(
      (node) => node === this.#root || /^[^#]/.test(node.text("$id") ?? ""),
    );
    return [resource ?? this.#root, ...lineage];
  }

  #find(identifier: string): JsonNode | undefined {
    if (!this.#identified) {
      this.#identified = new Map();
      const nodes = [this.#root];
      for (const node of nodes) {
        const id = node.text("$id") ?? node.text("id");
        const anchor = node.text("$anchor") ?? node.text("$dynamicAnchor");
        if (id) this.#identified.set(id.replace(/#$/, ""), node);
        if (anchor) this.#identified.set(`#${anchor}`, node);
        for (const child of node.children.values()) nodes.push(child);
      }
    }
    return this.#identified.get(identifier);
  }
}

function step(node: JsonNode | undefined, key: string): JsonNode | undefined {
  if (!node) return undefined;
  return node.children.get(Array.isArray(node.value) ? Number(key) : key);
}

function decodeKey(segment: string): string {
  return unescape(segment).replaceAll("~1", "/").replaceAll("~0", "~");
}
