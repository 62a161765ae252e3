import { isJsonObject } from "../../model/json.js";
import { quote, type Findings } from "../findings.js";
import { checkKeywords, demandsSomething, doublyNegated } from "./keywords.js";
import { JsonNode } from "../json-node.js";
import { dynamicTargets, resolveReference } from "./references.js";

/**
 * A schema is a list of terms that must all hold. `$ref` and `allOf` only add
 * terms, so one reading serves them and whatever stands beside them.
 */
export interface Term {
  id: number;
  /** A schema's own keywords, the keyword that offers `branches`, or a reference that leads nowhere. */
  node: JsonNode;
  /** A choice: one of these must hold. Lazy, since a branch may lead back. */
  branches?: () => Branch[];
}

export interface Branch {
  terms: Term[];
  /** The schema whose words describe this branch. */
  node?: JsonNode;
}

const REFERENCES = ["$ref", "ref", "$dynamicRef", "$recursiveRef"];
const HOLDS_DEFINITIONS = new Set(["$defs", "definitions", "defs", "schemas"]);

export function keyOf(terms: readonly Term[]): string {
  return terms
    .map(({ id }) => id)
    .sort((a, b) => a - b)
    .join();
}

/** Each term once, less any bare `type` that another term repeats. */
export function joinTerms(...lists: (readonly Term[])[]): Term[] {
  const terms = [...new Set(lists.flat())];
  const isBare = ({ node }: Term): boolean => !demandsSomething(node, "type");
  const typeOf = ({ node }: Term) => node.get("type")?.value;
  const said = new Set(terms.filter((term) => !isBare(term)).map(typeOf));
  return terms.filter(
    (term) => !(typeOf(term) && isBare(term) && said.has(typeOf(term))),
  );
}

/** Breaks the schemas under one root into terms. */
export class Terms {
  /** The definition, or the root, that each list of terms amounts to, by `keyOf`. */
  readonly definitions = new Map<string, JsonNode>();
  readonly #root: JsonNode;
  readonly #findings: Findings;
  readonly #known = new Map<JsonNode, Term[]>();
  #count = 0;
  readonly #null = this.#term(new JsonNode({ type: "null" }));

  constructor(root: JsonNode, findings: Findings) {
    this.#root = root;
    this.#findings = findings;
  }

  /** How many terms there are so far. */
  get count(): number {
    return this.#count;
  }

  of(node: JsonNode): Term[] {
    const known = this.#known.get(node);
    if (known) return known;
    // A schema that includes itself adds nothing the second time.
    this.#known.set(node, []);
    const terms = this.#expand(node);
    this.#known.set(node, terms);
    const key = keyOf(terms);
    const isDefinition =
      node === this.#root || HOLDS_DEFINITIONS.has(String(node.parent?.key));
    if (isDefinition && key && !this.definitions.has(key))
      this.definitions.set(key, node);
    return terms;
  }

  /** The schemas that `node` includes, through `$ref`, `allOf` and a double `not`. */
  includedBy(node: JsonNode): JsonNode[] {
    const targets = REFERENCES.flatMap((keyword) => {
      const reference = node.get(keyword);
      return (reference && this.#targetOf(reference)) ?? [];
    });
    return targets.concat(
      node.get("allOf")?.items ?? [],
      doublyNegated(node) ?? [],
    );
  }

  /** The schema and all that speak of the same value for it: what it includes, and its branches. */
  partsOf(node: JsonNode): Set<JsonNode> {
    const parts = new Set([node]);
    for (const part of parts) {
      const branches = ["anyOf", "oneOf"].flatMap(
        (keyword) => part.get(keyword)?.items ?? [],
      );
      // What a `not` looks at never counts as evaluated.
      for (const next of [...this.includedBy(part), ...branches])
        if (next.key !== "not") parts.add(next);
    }
    return parts;
  }

  #targetOf(reference: JsonNode): JsonNode | undefined {
    const text = String(reference.value);
    const target = resolveReference(this.#root, reference.parent!, text);
    if (!target)
      this.#findings.warn(
        reference,
        `The reference ${quote(text)} leads to nothing in this file and is never fetched, so any JSON is taken in its place.`,
        "Copy the schema into $defs and refer to it there.",
      );
    if (!target || String(reference.key).endsWith("ref")) return target;
    const rivals = dynamicTargets(this.#root, text);
    if (rivals.length < 2 || !rivals.includes(target)) return target;
    this.#findings.warn(
      reference,
      `What ${quote(text)} means depends on the way to it, which a type cannot hold, so the outermost schema with that anchor is taken.`,
      'Write "$ref" with the schema that is meant.',
    );
    return rivals[0];
  }

  #expand(node: JsonNode): Term[] {
    if (node.value === false) return [this.#term(node)];
    if (!isJsonObject(node.value)) {
      if (node.value !== true)
        this.#findings.warn(
          node,
          `${quote(node.value)} is not a schema, so any JSON is taken in its place.`,
          'Write an object, such as { "type": "string" }.',
        );
      return [];
    }
    checkKeywords(node, this.#findings);
    const reference = node.get(...REFERENCES);
    const terms = joinTerms(
      ...this.includedBy(node).map((included) => this.of(included)),
      demandsSomething(node) ? [this.#term(node)] : [],
      reference && !this.#targetOf(reference) ? [this.#term(reference)] : [],
      ["anyOf", "oneOf"].flatMap((keyword) => {
        const list = node.get(keyword);
        if (!list || !Array.isArray(list.value)) return [];
        return this.#term(list, () =>
          list.items.map((item) => ({ terms: this.of(item), node: item })),
        );
      }),
    );
    const nullable = node.get("nullable");
    if (nullable?.value !== true || terms.length === 0) return terms;
    return [this.#term(nullable, () => [{ terms }, { terms: [this.#null] }])];
  }

  #term(node: JsonNode, branches?: Term["branches"]): Term {
    return { id: this.#count++, node, branches };
  }
}
