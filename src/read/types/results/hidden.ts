// Whether a property is hidden, by its own declaration or by one that it was computed from.
import { ts } from "ts-morph";
import {
  inputsOfMappedType,
  linksOf,
  operandOfKeyof,
} from "../../program/compiler-internals.js";
import { isInstalled, membersOf } from "../../read-context.js";
import { annotationsBehind } from "./annotated-sources.js";
import { isExcluded } from "./exclude.js";
import { isPrivate, annotationsOfProperty } from "../members.js";
import { prismaFieldOf } from "../prisma.js";
import type { TypeSite } from "../scopes.js";
import type { ShapeReader } from "../shapes.js";
import { argumentOf, siteOf } from "../type-origin.js";

/** The types that a mapped type may take a property from. */
interface Sources {
  /** Its type arguments, and the types whose keys it maps. */
  given: ts.Type[];
  /** Those, and the parts of them that it names, as in `Table["columns"][Key]`. */
  all: ts.Type[];
  /** Its arguments that are words, such as a table's name. */
  words: string[];
}

const HIDDEN_ALIAS = /@hidden\b(?:[^*]|\*(?!\/))*\*\/\s*(export\s+)?type\s/;

export class HiddenProperties {
  readonly #reader: ShapeReader;
  readonly #verdicts = new Map<ts.Symbol, boolean>();
  readonly #sources = new Map<ts.Type, Sources>();
  #hasHiddenAliases: boolean | undefined;

  constructor(reader: ShapeReader) {
    this.#reader = reader;
  }

  has(owner: ts.Type, property: ts.Symbol): boolean {
    const { readContext, isResult } = this.#reader;
    return (
      this.#isHidden(property) ||
      isExcluded(readContext, owner, property, isResult)
    );
  }

  /** The hidden keys that `Omit` or its like left to an index signature. */
  leftOutOf(type: ts.Type): string[] {
    if (type.isIntersection())
      return type.types.flatMap((part) => this.leftOutOf(part));
    return this.#sourcesOf(type).given.flatMap((source) => [
      ...this.leftOutOf(source),
      ...source
        .getProperties()
        .filter((each) => isPrivate(each) || this.has(source, each))
        .map(({ name }) => name),
    ]);
  }

  #isHidden(property: ts.Symbol): boolean {
    let verdict = this.#verdicts.get(property);
    if (verdict === undefined) {
      this.#verdicts.set(property, false);
      verdict = this.#isTagged(property) || this.#comesFromHidden(property);
      this.#verdicts.set(property, verdict);
    }
    return verdict;
  }

  #isTagged(property: ts.Symbol): boolean {
    const { declarations = [] } = property;
    return (
      !!annotationsOfProperty(this.#reader, declarations, property)?.hidden ||
      declarations.some((each) => {
        const field = prismaFieldOf(each);
        return (
          (field && this.#reader.annotationReader.of(field)?.hidden) ||
          this.#isOfHiddenType(siteOf(each, undefined), new Set()) ||
          this.isInferredFromHidden(each)
        );
      })
    );
  }

  /** Whether a declaration with no written type gets a value of a `@hidden` alias. */
  isInferredFromHidden(declaration: ts.Node): boolean {
    const { readContext, isResult } = this.#reader;
    if (!isResult || (declaration as ts.PropertySignature).type) return false;
    this.#hasHiddenAliases ??= readContext.program
      .getSourceFiles()
      .some((file) => !isInstalled(file) && HIDDEN_ALIAS.test(file.text));
    return (
      this.#hasHiddenAliases &&
      annotationsBehind(readContext, declaration).some((node) =>
        this.#isOfHiddenType({ node, scope: undefined }, new Set()),
      )
    );
  }

  /** Whether an annotation is a `@hidden` type, or a list or union with one. */
  #isOfHiddenType(site: TypeSite | undefined, seen: Set<ts.Node>): boolean {
    if (!site || !ts.isTypeNode(site.node) || seen.has(site.node)) return false;
    seen.add(site.node);
    const origin = this.#reader.source.follow(site);
    if (origin.annotations?.hidden) return true;
    const { node, scope } = origin;
    const parts =
      ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)
        ? node.types.map((member) => ({ node: member, scope }))
        : [argumentOf(origin, 0), argumentOf(origin, 1)];
    return parts.some((part) => this.#isOfHiddenType(part, seen));
  }

  #comesFromHidden(property: ts.Symbol): boolean {
    const { origins, holders, mappedType, keys } = linksOf(property);
    if (origins.some((origin) => this.#isHidden(origin))) return true;
    const hides = (source: ts.Type, key: string) => {
      const origin = source.getProperty(key);
      if (!origin) return false;
      if (this.has(source, origin)) return true;
      return !!mappedType && (isPrivate(origin) || this.#isColumn(origin));
    };
    if (holders.some((holder) => hides(holder, property.name))) return true;
    if (!mappedType) return false;
    const { given, all, words } = this.#sourcesOf(mappedType);
    return keys.some((key) => {
      if (all.some((source) => hides(source, key))) return true;
      if (given.some((source) => source.getProperty(key))) return false;
      // A query builder's keys are such as "users.hash as h", beside the tables' names.
      const column = /(\w+)(?: as \w+)?$/.exec(key)?.[1] ?? key;
      return [...given, ...this.#partsOf(given, words)].some((source) =>
        hides(source, column),
      );
    });
  }

  /** Whether a property names a hidden column, as in `select({ h: users.hash })`. */
  #isColumn({ valueDeclaration }: ts.Symbol): boolean {
    const { checker } = this.#reader.readContext;
    const referent = valueDeclaration && this.#referentOf(valueDeclaration);
    if (!referent || !this.#isHidden(referent)) return false;
    // A value that is copied out of a row is the author's choice to show.
    const kind = checker
      .getTypeOfSymbol(referent)
      .getSymbol()?.valueDeclaration;
    return !!kind && ts.isClassLike(kind) && isInstalled(kind.getSourceFile());
  }

  /** The property of another object that a declaration is given as its value. */
  #referentOf(declaration: ts.Node): ts.Symbol | undefined {
    const { readContext } = this.#reader;
    const { checker } = readContext;
    if (ts.isBindingElement(declaration))
      return checker
        .getTypeAtLocation(declaration.parent)
        .getProperty((declaration.propertyName ?? declaration.name).getText());
    const value = (declaration as ts.PropertyAssignment).initializer;
    if (value && ts.isPropertyAccessExpression(value))
      return readContext.symbolOf(value.name);
    const variable = ts.isShorthandPropertyAssignment(declaration)
      ? checker.getShorthandAssignmentValueSymbol(declaration)
      : value && ts.isIdentifier(value) && readContext.symbolOf(value);
    const next = variable ? variable.valueDeclaration : undefined;
    // Only what is declared earlier is followed, which rules out a cycle.
    return next && next.pos < declaration.pos
      ? this.#referentOf(next)
      : undefined;
  }

  #sourcesOf(type: ts.Type): Sources {
    let sources = this.#sources.get(type);
    if (sources) return sources;
    const { checker } = this.#reader.readContext;
    const declaration = type.getSymbol()?.declarations?.[0];
    if (!declaration || !ts.isMappedTypeNode(declaration))
      return { given: [], all: [], words: [] };
    const { operands, names } = outlineOf(declaration);
    const inputs = [
      ...inputsOfMappedType(type),
      ...operands.map((node) => checker.getTypeFromTypeNode(node)),
    ].flatMap((input) => membersOf(operandOfKeyof(input) ?? input));
    const given = [...new Set(inputs.filter(isObjectType))];
    const parts = this.#partsOf(given, names);
    sources = {
      given,
      all: [...given, ...parts, ...this.#partsOf(parts, names)],
      words: inputs.flatMap((each) =>
        each.isStringLiteral() ? each.value : [],
      ),
    };
    this.#sources.set(type, sources);
    return sources;
  }

  #partsOf(types: ts.Type[], names: string[]): ts.Type[] {
    const { checker } = this.#reader.readContext;
    return types
      .flatMap((type) => names.flatMap((name) => type.getProperty(name) ?? []))
      .flatMap((part) => membersOf(checker.getTypeOfSymbol(part)))
      .filter(isObjectType);
  }
}

export function isObjectType({ flags }: ts.Type): boolean {
  return (flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0;
}

interface Outline {
  /** The `X` of each `keyof X` and `X[K]`, and the arguments of the keys' type. */
  operands: ts.TypeNode[];
  /** The names of the properties that it reads or infers from. */
  names: string[];
}

const outlines = new WeakMap<ts.Node, Outline>();

function outlineOf(mapped: ts.MappedTypeNode): Outline {
  let outline = outlines.get(mapped);
  if (outline) return outline;
  const operands: ts.TypeNode[] = [];
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ts.isTypeOperatorNode(node)) operands.push(node.type);
    else if (ts.isPropertySignature(node)) names.add(node.name.getText());
    else if (ts.isIndexedAccessTypeNode(node)) {
      const key = (node.indexType as ts.LiteralTypeNode).literal;
      if (key && ts.isStringLiteralLike(key)) names.add(key.text);
      else operands.push(node.objectType);
    }
    ts.forEachChild(node, visit);
  };
  visit(mapped);
  const keys = mapped.typeParameter.constraint;
  if (keys)
    operands.push(
      keys,
      ...((keys as ts.TypeReferenceNode).typeArguments ?? []),
    );
  outlines.set(mapped, (outline = { operands, names: [...names] }));
  return outline;
}
