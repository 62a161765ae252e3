import { isJsonObject, type Json } from "../model/json.js";

type Key = string | number;

export type JsonPath = Key[];

/** A value in a JSON file that knows its place. There is one node a place. */
export class JsonNode {
  readonly value: Json;
  readonly parent: JsonNode | undefined;
  readonly key: Key;
  /** Set on a tool and on its schemas; messages name places from here down. */
  title: string | undefined;
  #children: Map<Key, JsonNode> | undefined;
  #fields: Map<string, JsonNode> | undefined;

  constructor(value: Json, parent?: JsonNode, key: Key = "") {
    this.value = value;
    this.parent = parent;
    this.key = key;
  }

  /** An array's items by index, or an object's members by their exact keys. */
  get children(): ReadonlyMap<Key, JsonNode> {
    if (this.#children) return this.#children;
    const { value } = this;
    const entries: [Key, Json][] = Array.isArray(value)
      ? [...value.entries()]
      : Object.entries(isJsonObject(value) ? value : {});
    return (this.#children = new Map(
      entries.map(([key, child]) => [key, new JsonNode(child, this, key)]),
    ));
  }

  get items(): JsonNode[] {
    return Array.isArray(this.value) ? [...this.children.values()] : [];
  }

  /**
   * An object's members as keywords. Python SDKs write `any_of` for `anyOf`,
   * and `null` for whatever is not set.
   */
  get fields(): ReadonlyMap<string, JsonNode> {
    if (this.#fields) return this.#fields;
    this.#fields = new Map();
    for (const [key, child] of this.children) {
      if (typeof key !== "string") continue;
      if (child.value === null && key !== "const" && key !== "default")
        continue;
      const name = key.replace(/\B_([a-z])/g, (_, c) => c.toUpperCase());
      this.#fields.set(name, child);
    }
    return this.#fields;
  }

  /** The first of these fields that is set. */
  get(...names: string[]): JsonNode | undefined {
    const name = names.find((candidate) => this.fields.has(candidate));
    return name === undefined ? undefined : this.fields.get(name);
  }

  /** A field's text, unless it is blank. */
  text(name: string): string | undefined {
    const value = this.get(name)?.value;
    return (typeof value === "string" && value.trim()) || undefined;
  }

  /** The keys that lead here from the top. */
  get path(): JsonPath {
    return this.lineage
      .map(({ key }) => key)
      .reverse()
      .slice(1);
  }

  /** This node, then each that holds it. */
  get lineage(): JsonNode[] {
    const nodes: JsonNode[] = [this];
    for (const { parent } of nodes) if (parent) nodes.push(parent);
    return nodes;
  }
}
