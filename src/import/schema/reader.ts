import { DiagnosticError } from "../../model/diagnostic.js";
import { Interner } from "../../model/intern.js";
import { UniqueNames } from "../../model/names.js";
import {
  resolve,
  type Property,
  type RefShape,
  type Shape,
} from "../../model/shape.js";
import { joinText } from "../../model/wording.js";
import { matchesShape } from "../../model/matches-shape.js";
import { quote, type Findings } from "../findings.js";
import type { JsonNode } from "../json-node.js";
import type { OtherKeys, SchemaContext } from "./context.js";
import { joinTerms, keyOf, Terms, type Term } from "./terms.js";
import { unionOf } from "../../model/unions.js";
import { withKeysOfOthers } from "./any-of.js";
import { exclusive, mayOverlap } from "./one-of.js";
import { readValues } from "./values.js";
import { descriptionOf } from "./descriptions.js";

/** Well within the stack, for this and for every later walk. */
const MAX_DEPTH = 400;
/** Choices that must hold together multiply. */
const MAX_COMBINATIONS = 64;
const MAX_SHAPES_A_TERM = 200;

const OTHER_KEYS = [
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
];

interface Entry {
  /** How many objects and arrays enclosed it when reading began. */
  level: number;
  done?: true;
  shape?: Shape;
  ref?: RefShape;
}

/** Reads one root schema, and all that it refers to, into a shape. */
export class SchemaReader {
  readonly #root: JsonNode;
  readonly #findings: Findings;
  readonly #otherKeys: OtherKeys;
  readonly #terms: Terms;
  readonly #entries = new Map<string, Entry>();
  readonly #refNames = new UniqueNames();
  /** Work that needs recursive shapes to be whole. */
  readonly #later: (() => void)[] = [];
  readonly #interner = new Interner();
  /** Sentences for the description of the shape being built. */
  #remarks: string[] = [];
  #level = 0;
  #depth = 0;

  constructor(root: JsonNode, findings: Findings, otherKeys: OtherKeys) {
    this.#root = root;
    this.#findings = findings;
    this.#otherKeys = otherKeys;
    this.#terms = new Terms(root, findings);
  }

  /** Undefined if no value fits. */
  read(): Shape | undefined {
    const shape = this.#shapeOf([this.#root]);
    for (const finish of this.#later) finish();
    if (!shape || this.#remarks.length === 0) return shape;
    const whole = resolve(shape);
    return {
      ...whole,
      description: joinText(...this.#remarks, whole.description),
    };
  }

  #shapeOf(
    nodes: JsonNode[],
    terms = this.#termsOf(nodes),
    inBranch = false,
  ): Shape | undefined {
    const shape = this.#share(terms, inBranch);
    const fallback = this.#first(nodes, "default");
    const words = joinText(
      this.#descriptionAt(nodes, terms),
      fallback && `Default: ${JSON.stringify(fallback.value)}.`,
    );
    if (!shape || !words) return shape;
    const description = joinText(words, shape.description);
    if (shape.kind !== "ref")
      return this.#interner.intern({ ...shape, name: undefined, description });
    // All uses of a recursive type are one shape, so the words go to whatever holds this one.
    this.#remarks.push(words);
    return shape;
  }

  #propertyOf(name: string, nodes: JsonNode[]): Property | undefined {
    const terms = this.#termsOf(nodes);
    const shape = this.#share(terms, false);
    if (!shape) return undefined;
    const property: Property = {
      name,
      shape,
      description: this.#descriptionAt(nodes, terms),
    };
    const fallback = this.#first(nodes, "default");
    if (!fallback) return property;
    property.default = fallback.value;
    this.#later.push(() => this.#checkDefault(property, fallback));
    return property;
  }

  #checkDefault(property: Property, field: JsonNode): void {
    const { value } = field;
    if (matchesShape(property.shape, value)) return;
    delete property.default;
    if (value === null)
      this.#findings.warn(
        field,
        "The default is null, which the type does not allow, so it is left out.",
      );
    else {
      this.#findings.warn(
        field,
        "The default does not fit its own schema, so it is kept in the description only.",
      );
      property.description = joinText(
        property.description,
        `Default: ${JSON.stringify(value)}.`,
      );
    }
  }

  #termsOf(nodes: JsonNode[]): Term[] {
    return joinTerms(...nodes.map((node) => this.#terms.of(node)));
  }

  /** The nearest use of a keyword in these schemas or in those they include. */
  #first(nodes: JsonNode[], keyword: string): JsonNode | undefined {
    const seen = new Set(nodes);
    for (const node of seen) {
      if (node.get(keyword)) return node.get(keyword);
      for (const included of this.#terms.includedBy(node)) seen.add(included);
    }
    return undefined;
  }

  /** The words at one use. A definition's own words stay with its shape. */
  #descriptionAt(nodes: JsonNode[], terms: Term[]): string | undefined {
    const definition = this.#terms.definitions.get(keyOf(terms));
    const found: string[] = [];
    const seen = new Set(nodes);
    for (const node of seen) {
      if (node === definition) continue;
      const words = descriptionOf(node, this.#findings);
      if (words) found.push(words);
      else
        for (const included of this.#terms.includedBy(node)) seen.add(included);
    }
    return joinText(...found);
  }

  /** One shape for each list of terms, which becomes a `ref` if it leads back to itself. */
  #share(terms: Term[], inBranch: boolean): Shape | undefined {
    const key = keyOf(terms);
    const definition = this.#terms.definitions.get(key);
    const isBranch = inBranch && !definition;
    const known = this.#entries.get(isBranch ? `${key}|` : key);
    if (known?.done) return known.shape;
    if (known) {
      // A choice that offers itself, with no object or array between, offers nothing.
      if (known.level === this.#level) return undefined;
      return (known.ref ??= {
        kind: "ref",
        name: this.#refName(terms, definition),
        target: { kind: "any" },
      });
    }
    this.#checkLimits(terms);
    const entry: Entry = { level: this.#level };
    this.#entries.set(isBranch ? `${key}|` : key, entry);
    this.#depth++;
    let shape = this.#build(terms, isBranch);
    this.#depth--;
    if (shape && definition && shape.kind !== "ref") {
      const description = joinText(
        descriptionOf(definition, this.#findings),
        shape.description,
      );
      const name =
        definition === this.#root ? undefined : String(definition.key);
      shape = { ...shape, name, description };
    }
    shape &&= this.#interner.intern(shape);
    if (shape && entry.ref) shape = Object.assign(entry.ref, { target: shape });
    return Object.assign(entry, { done: true, shape }).shape;
  }

  /** After its definition, or else after the property or the tool that holds it. */
  #refName(terms: Term[], definition: JsonNode | undefined): string {
    const place =
      definition ??
      terms[0]!.node.lineage.find(
        ({ title, parent }) => title ?? parent?.key === "properties",
      );
    return this.#refNames.take(place?.title ?? String(place?.key));
  }

  #checkLimits(terms: Term[]): void {
    const isDeep = this.#depth > MAX_DEPTH;
    if (!isDeep && this.#entries.size <= MAX_SHAPES_A_TERM * this.#terms.count)
      return;
    throw new DiagnosticError({
      message: isDeep
        ? `${this.#root.title}: This schema nests more than ${MAX_DEPTH} deep.`
        : `${this.#root.title}: The choices in this schema multiply into too many types.`,
      fix: "Simplify the schema, or put {} in place of this part.",
      at: this.#findings.positionOf(terms[0]?.node ?? this.#root),
    });
  }

  #build(terms: Term[], inBranch: boolean): Shape | undefined {
    const outer = this.#remarks;
    const remarks: string[] = (this.#remarks = []);
    const describe: SchemaContext["describe"] = (field, why, sentence) => {
      this.#findings.warn(
        field,
        `${why}, so it is kept in the description and not enforced.`,
      );
      remarks.push(
        sentence ??
          `Schema rule: ${JSON.stringify({ [field.key]: field.value })}`,
      );
    };
    let combinations = 1;
    const held = terms.filter(({ node, branches }) => {
      if (!branches) return true;
      const total = combinations * Math.max(node.items.length, 1);
      const fits = combinations === 1 || total <= MAX_COMBINATIONS;
      if (fits) combinations = total;
      else
        describe(
          node,
          `With the choices beside it, ${quote(node.key)} would make over ${MAX_COMBINATIONS} types`,
        );
      return fits;
    });
    const choice = held.find(({ branches }) => branches);
    const shape = choice
      ? this.#choose(choice, held, inBranch)
      : readValues({
          nodes: held.map(({ node }) => node),
          findings: this.#findings,
          otherKeys: this.#otherKeys,
          inBranch,
          describe,
          partsOf: (node) => this.#terms.partsOf(node),
          shapeOf: (nodes) => this.#inside(() => this.#shapeOf(nodes)),
          propertyOf: (name, nodes) =>
            this.#inside(() => this.#propertyOf(name, nodes)),
        });
    this.#remarks = outer;
    if (shape?.kind === "ref") outer.push(...remarks);
    if (!shape || remarks.length === 0 || shape.kind === "ref") return shape;
    return {
      ...shape,
      name: undefined,
      description: joinText(shape.description, ...remarks),
    };
  }

  /** Each branch takes along whatever stands beside the choice. */
  #choose(choice: Term, terms: Term[], inBranch: boolean): Shape | undefined {
    const beside = terms.filter((term) => term !== choice);
    const branches = choice.branches!();
    const silent = new Set<Shape>();
    const members = branches.flatMap(({ terms: own, node }) => {
      // A subtype may include the parent that offers it.
      const added = own.filter((term) => term !== choice);
      if (own.length && !added.length) return [];
      const shape = this.#shapeOf(
        node ? [node] : [],
        joinTerms(beside, added),
        inBranch || beside.length > 0,
      );
      if (shape && !added.some((term) => term.node.get(...OTHER_KEYS)))
        silent.add(shape);
      return shape ? exclusive(shape, node, choice.node) : [];
    });
    if (/^one_?of$/i.test(String(choice.node.key)))
      this.#later.push(() => {
        if (mayOverlap(members))
          this.#findings.warn(
            choice.node,
            'A union cannot hold "oneOf": a value that fits several of its branches is taken.',
          );
      });
    if (
      !this.#otherKeys.areSharedByBranches ||
      !/^any_?of$/i.test(String(choice.node.key))
    )
      return unionOf(members);
    return unionOf(
      members.map((shape) =>
        silent.has(shape)
          ? this.#interner.intern(withKeysOfOthers(shape, members))
          : shape,
      ),
    );
  }

  #inside<T>(read: () => T): T {
    this.#level++;
    const result = read();
    this.#level--;
    return result;
  }
}
