import { compile, type JSONSchema } from "json-schema-to-typescript";
import { pascalCase, UniqueNames } from "../../model/names.js";
import {
  childrenOf,
  type ObjectShape,
  type RecordShape,
  type Shape,
  type TupleShape,
} from "../../model/shape.js";
import { commentOn, jsonTag } from "./doc-comments.js";
import { StructureIds } from "./structure-ids.js";
import { GLOBAL_TYPES, repeatedIn, typeName, variantOf } from "./type-names.js";

/** Objects nested deeper than this get a name, to keep the file readable. */
const MAX_INLINE_DEPTH = 3;

/** Where a shape is used. */
interface Usage {
  /** What to call the shape, if it needs a name and has none. */
  hint: string;
  depth: number;
  /** Shapes whose words and tags the enclosing doc comment carries. */
  covered: Shape[];
}

/**
 * Turns shapes into type declarations. json-schema-to-typescript writes each
 * one from a schema that is already plain: no `$ref` to resolve, no bounds to
 * spell out as tuples, and constraints as tags in its description. Compiling them one by one keeps
 * the time linear, and lets tools share the definitions that they all repeat.
 */
export class Declarations {
  readonly #names = new UniqueNames(GLOBAL_TYPES);
  readonly #structures = new StructureIds();
  readonly #nameByStructure = new Map<string, string>();
  #root!: {
    shape: Shape;
    name: string;
    structureOf: (shape: Shape) => number;
    repeated: Set<Shape>;
  };
  #queue: [name: string, shape: Shape][] = [];

  /** Declares a shape, followed by the types that it needs and that are not declared yet. */
  async declare(
    shape: Shape,
    wanted: string,
  ): Promise<{ name: string; text: string }> {
    const name = this.#names.take(typeName(wanted));
    this.#root = {
      shape,
      name,
      structureOf: this.#structures.under(shape),
      repeated: repeatedIn(shape),
    };
    this.#queue = [[name, shape]];
    const texts: string[] = [];
    for (const [next, declared] of this.#queue)
      texts.push(await this.#print(next, declared));
    return { name, text: texts.join("\n") };
  }

  #print(name: string, shape: Shape): Promise<string> {
    const covered = this.#coveredBy(shape);
    const hint = name.replace(/Arguments$/, "");
    const schema = this.#inline(shape, { hint, depth: 0, covered });
    return compile(
      { ...schema, title: name, description: commentOn(covered) || undefined },
      name,
      {
        bannerComment: "",
        format: false,
        ignoreMinAndMaxItems: true,
      },
    );
  }

  /** The shape, and for `T | null` also `T`: tags reach the member that they fit. */
  #coveredBy(shape: Shape): Shape[] {
    const members =
      shape.kind === "union"
        ? shape.members.filter(({ kind }) => kind !== "null")
        : [];
    return members.length === 1 && !this.#hasOwnName(members[0]!)
      ? [shape, members[0]!]
      : [shape];
  }

  #hasOwnName(shape: Shape, depth = 0): boolean {
    if (shape.kind === "ref") return false;
    const isDeep = depth > MAX_INLINE_DEPTH && childrenOf(shape).length > 0;
    return isDeep || shape.name !== undefined || this.#root.repeated.has(shape);
  }

  #use(shape: Shape, usage: Usage): JSONSchema {
    const needsName =
      !usage.covered.includes(shape) &&
      (this.#hasOwnName(shape, usage.depth) || commentOn([shape]) !== "");
    return needsName
      ? { tsType: this.#nameOf(shape, usage.hint) }
      : this.#inline(shape, usage);
  }

  #nameOf(shape: Shape, hint: string): string {
    if (shape === this.#root.shape) return this.#root.name;
    // A made-up name tells of one tool, so only definitions are shared between tools.
    const structure = `${this.#root.structureOf(shape)} ${shape.name ? "" : this.#root.name}`;
    let name = this.#nameByStructure.get(structure);
    if (!name) {
      name = this.#names.take(
        typeName((shape.kind !== "ref" && shape.name) || hint),
      );
      this.#nameByStructure.set(structure, name);
      this.#queue.push([name, shape]);
    }
    return name;
  }

  /** A type as text, for the few forms that the library cannot write. */
  #textOf(shape: Shape, hint: string): string {
    if (shape.kind === "ref") return this.#nameOf(shape.target, shape.name);
    const isPlain =
      /^(string|number|boolean|null|any)$/.test(shape.kind) &&
      !shape.name &&
      !commentOn([shape]);
    return isPlain
      ? shape.kind.replace("any", "unknown")
      : this.#nameOf(shape, hint);
  }

  #inline(shape: Shape, usage: Usage): JSONSchema {
    const below = (suffix: string): Usage => ({
      hint: usage.hint + suffix,
      depth: usage.depth + 1,
      covered: [],
    });
    switch (shape.kind) {
      case "ref":
        return { tsType: this.#nameOf(shape.target, shape.name) };
      case "any":
        return { tsType: "unknown" };
      case "builtin":
        return { tsType: shape.type };
      case "enum":
        return { enum: shape.members.map(({ value }) => value) };
      case "union":
        return {
          anyOf: shape.members.map((member) =>
            this.#use(member, {
              ...usage,
              hint:
                usage.hint +
                (usage.covered.includes(member) ? "" : variantOf(member)),
            }),
          ),
        };
      case "array":
        return { type: "array", items: this.#use(shape.items, below("Item")) };
      case "tuple":
        return this.#tuple(shape, below("Item"));
      case "record":
        return this.#record(shape, usage.hint, below("Value"));
      case "object":
        return this.#object(shape, usage);
      default:
        return { type: shape.kind };
    }
  }

  #tuple({ elements, rest }: TupleShape, usage: Usage): JSONSchema {
    const items = elements.map(({ shape, optional }) =>
      optional
        ? { tsType: `${this.#textOf(shape, usage.hint)}?` }
        : this.#use(shape, usage),
    );
    return {
      type: "array",
      items,
      ...(rest && { additionalItems: this.#use(rest, usage) }),
    };
  }

  #record(
    { keys, values }: RecordShape,
    hint: string,
    usage: Usage,
  ): JSONSchema {
    const key = this.#textOf(keys, `${hint}Key`);
    // `Record` cannot refer to itself, so it serves only where the values are plain.
    if (childrenOf(values).length === 0 && values.kind !== "enum")
      return { tsType: `Record<${key}, ${this.#textOf(values, usage.hint)}>` };
    if (key !== "string")
      return {
        tsType: `{ [key: ${key}]: ${this.#textOf(values, usage.hint)} }`,
      };
    return { type: "object", additionalProperties: this.#use(values, usage) };
  }

  #object(
    { properties, rest }: ObjectShape,
    { hint, depth }: Usage,
  ): JSONSchema {
    // `{}` would take any value but null.
    if (properties.length === 0 && !rest)
      return { tsType: "Record<string, never>" };
    const isOpen = rest?.kind === "any" && !commentOn([rest]);
    if (rest && !isOpen) {
      // The compiler holds the named properties against the index signature too.
      const named = this.#nameOf(
        { kind: "object", properties },
        `${hint}Properties`,
      );
      const values = `${this.#textOf(rest, `${hint}Value`)} | ${named}[keyof ${named}]`;
      return {
        allOf: [
          { tsType: named },
          { type: "object", additionalProperties: { tsType: values } },
        ],
      };
    }
    const entries = properties.map(
      ({ name, shape, description, default: fallback }) => {
        const covered = this.#hasOwnName(shape, depth + 1)
          ? []
          : this.#coveredBy(shape);
        const usage = {
          hint: hint + pascalCase(name),
          depth: depth + 1,
          covered,
        };
        const schema = this.#use(shape, usage);
        const comment = commentOn(
          covered,
          description,
          fallback === undefined ? [] : [jsonTag("default", fallback)],
        );
        if (comment) schema.description = comment;
        return [name, schema] as const;
      },
    );
    return {
      type: "object",
      properties: Object.fromEntries(entries),
      required: properties
        .filter(({ optional }) => !optional)
        .map(({ name }) => name),
      additionalProperties: isOpen,
    };
  }
}
