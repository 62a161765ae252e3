import { ts } from "ts-morph";
import {
  resolve,
  type ObjectShape,
  type Property,
  type Shape,
} from "../../model/shape.js";
import { joinText } from "../../model/wording.js";
import { suggest } from "../../support/spelling.js";
import type { ToolDeclaration } from "./declarations.js";
import { literalValue, type ParameterDoc } from "../comments/parameter-docs.js";
import { Refusal } from "../types/problem.js";
import { boundOf } from "../read-context.js";
import type { ShapeReader } from "../types/shapes.js";
import type { SignatureParameter } from "./signature-parameters.js";

/** Adds what `@param options.limit` and `{ limit = 20 }` say of a parameter's properties. */
export class PartDocs {
  readonly #reader: ShapeReader;
  readonly #declaration: ToolDeclaration;
  readonly #docs: Map<string, ParameterDoc>;
  readonly #used = new Set<ParameterDoc>();

  constructor(
    reader: ShapeReader,
    declaration: ToolDeclaration,
    docs: Map<string, ParameterDoc>,
  ) {
    this.#reader = reader;
    this.#declaration = declaration;
    this.#docs = docs;
  }

  apply(argument: Property, { own, type }: SignatureParameter): Property {
    const pattern =
      own && ts.isObjectBindingPattern(own.name) ? own.name.elements : [];
    if (pattern.length + this.#docs.size === 0) return argument;
    const shape = this.#annotate(
      argument.shape,
      type(),
      [`${argument.name}.`, ""],
      pattern,
    );
    return { ...argument, shape };
  }

  /** `prefixes` are the ways in which a `@param` may lead up to the shape's keys. */
  #annotate(
    shape: Shape,
    declared: ts.Type,
    prefixes: string[],
    pattern: readonly ts.BindingElement[],
  ): Shape {
    const { readContext, annotationReader } = this.#reader;
    const type = readContext.checker.getNonNullableType(boundOf(declared));
    const object = resolve(shape);
    const item = object.kind === "array" && type.getNumberIndexType();
    if (item && object.kind === "array" && shape === object) {
      const items = this.#annotate(object.items, item, prefixes, []);
      return this.#reader.intern({ ...object, items });
    }
    if (object.kind !== "object") return shape;

    const hidden: string[] = [];
    const properties = object.properties.flatMap((part) => {
      const paths = prefixes.map((prefix) => prefix + part.name);
      const doc = paths.map((path) => this.#docs.get(path)).find(Boolean);
      const below = paths
        .map((path) => `${path}.`)
        .filter((path) =>
          [...this.#docs.keys()].some((key) => key.startsWith(path)),
        );
      const element = pattern.find(
        ({ propertyName, name }) =>
          ((propertyName ?? name) as ts.Identifier).text === part.name,
      );
      const fallback = literalValue(readContext, element?.initializer);
      if (!doc && fallback === undefined && below.length === 0) return part;

      // A schema's input may have a key that its output lacks.
      const symbol = type.getProperty(part.name);
      if (!symbol) return part;
      const own = readContext.checker.getTypeOfSymbol(symbol);
      const annotations =
        doc && annotationReader.fromDoc(doc, this.#declaration.node, own);
      if (doc) this.#used.add(doc);
      if (annotations?.hidden) {
        hidden.push(part.name);
        if (!part.optional)
          readContext.error(
            readContext.positionOf(this.#declaration.node, doc!.offset),
            `In ${this.#reader.tool}, \`${paths[0]}\` is @hidden but required.`,
            "Make it optional, or pass it in a @context parameter.",
          );
        return [];
      }
      const inner =
        below.length > 0
          ? this.#annotate(part.shape, own, below, [])
          : part.shape;
      const narrowed = annotations?.constraints
        ? this.#reader.constrain(inner, annotations.constraints)
        : inner;
      if (narrowed instanceof Refusal) {
        for (const error of narrowed
          .under(part.name)
          .toErrors(readContext, this.#reader.tool, this.#declaration.node))
          readContext.report(error);
        return part;
      }
      return {
        ...part,
        shape: narrowed,
        description: joinText(annotations?.description, part.description),
        default: annotations?.default ?? fallback ?? part.default,
        at: readContext.positionOf(
          element ?? this.#declaration.node,
          element ? undefined : doc?.offset,
        ),
      };
    });
    if (object.properties.every((part, i) => part === properties[i]))
      return shape;
    return this.#reader.intern({
      ...object,
      properties,
      ...(hidden.length > 0 && {
        hidden: [...(object.hidden ?? []), ...hidden],
      }),
    });
  }

  /** A description that goes nowhere is a warning, and a tag that does is an error. */
  reportUnused(
    parameters: string[],
    shape: ObjectShape,
    hasNamelessContext: boolean,
  ): void {
    const { readContext, tool } = this.#reader;
    const known = [...parameters, ...shape.properties.map(({ name }) => name)];
    for (const [key, doc] of this.#docs) {
      if (this.#used.has(doc) || parameters.includes(key)) continue;
      const hasTags = doc.tags.length > 0;
      // It may describe a part that is left out, or the context, for programmers.
      const isExcused =
        hasNamelessContext || known.includes(key.split(".")[0]!);
      if (hasTags || !isExcused)
        readContext.report({
          severity: hasTags ? "error" : "warning",
          message: `@param ${key} names no parameter of ${tool}, so ${hasTags ? "its tags have no effect" : "the model never sees it"}.`,
          fix: isExcused
            ? "Put the comment on the property itself."
            : suggest(key, known),
          at: readContext.positionOf(this.#declaration.node, doc.offset),
        });
    }
  }
}
