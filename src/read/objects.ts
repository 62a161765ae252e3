import { ts } from "ts-morph";
import type { ObjectShape, Property, Shape } from "../model/shape.js";
import { readSlot } from "./collections.js";
import { combineNotes, type Notes } from "./notes.js";
import { orderProperties } from "./order.js";
import {
  cannotCarry,
  doesNotResolve,
  HOLDS_CONTEXT,
  IMPLICIT_ANY,
  Refusal,
  type Problem,
} from "./problem.js";
import {
  builtinName,
  isUndefined,
  membersOf,
  NeedsWholeProject,
} from "./reading.js";
import type { Outcome, ShapeReader } from "./shapes.js";
import {
  argumentOf,
  siteOf,
  type Scope,
  type Site,
  type Written,
} from "./written.js";

const NUMBER_KEY = "^(?:0|-?[1-9]\\d*)$";

const HIDDEN_BUT_REQUIRED = Refusal.of(
  "is @hidden but required, so no call could be complete",
  "Make it optional, or pass it in a @context parameter.",
  { fatal: true },
);

/** A property that exists only to tell types apart. */
function isBrand({ escapedName, name }: ts.Symbol): boolean {
  const key = String(escapedName);
  if (key.startsWith("__@"))
    return !/^__@(iterator|asyncIterator|toStringTag)@/.test(key);
  return /^__?(brand|flavor|nominal)/.test(name);
}

/** The one part of an intersection that is more than a brand, if there is one. */
export function brandedPart(
  checker: ts.TypeChecker,
  type: ts.IntersectionType,
): ts.Type | undefined {
  const isMarker = (part: ts.Type) => {
    const properties = checker.getPropertiesOfType(part);
    return properties.length > 0 && properties.every(isBrand);
  };
  const parts = type.types.filter((part) => !isMarker(part));
  return parts.length === 1 ? parts[0] : undefined;
}

/** Whether a type is, or takes properties from, one marked `@context`. */
export function isContextType(reader: ShapeReader, type: ts.Type): boolean {
  const isMarked = (node: ts.Node): boolean => {
    const isPart =
      ts.isTypeLiteralNode(node) ||
      ts.isIntersectionTypeNode(node) ||
      ts.isParenthesizedTypeNode(node);
    if (isPart) return isMarked(node.parent);
    const isType =
      ts.isInterfaceDeclaration(node) ||
      ts.isClassDeclaration(node) ||
      ts.isTypeAliasDeclaration(node);
    return isType && !!reader.notes.of(node)?.context;
  };
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
    return false;
  const owners = new Set<ts.Node>(type.getSymbol()?.declarations);
  for (const { declarations } of reader.reading.checker.getPropertiesOfType(
    type,
  ))
    if (declarations?.[0]) owners.add(declarations[0].parent);
  return [...owners].some(isMarked);
}

export function readObject(
  reader: ShapeReader,
  type: ts.Type,
  written: Written | undefined,
): Outcome {
  const { checker } = reader.reading;
  const symbols = orderProperties(reader.reading, type, written);
  if (symbols.some(({ name }) => name.startsWith("stand-in for ")))
    throw new NeedsWholeProject();
  const own = type.getSymbol();
  const origin =
    written ??
    (own?.declarations &&
      reader.source.follow({ node: own.declarations[0]!, scope: undefined }));
  const ancestry =
    origin &&
    reader.source.ancestry({
      ...origin,
      symbol: origin.symbol ?? (type.isClassOrInterface() ? own : undefined),
    });

  if (!reader.isResult) {
    if (ancestry?.context || isContextType(reader, type)) return HOLDS_CONTEXT;
    if (ancestry?.unresolved) return doesNotResolve(ancestry.unresolved);
  }
  const behaviour = findBehaviour(checker, type, symbols);
  if (
    behaviour &&
    (!reader.isResult || symbols.length === 0 || builtinName(own))
  )
    return behaviour;

  const shape: ObjectShape = { kind: "object", properties: [] };
  const problems: Problem[] = [];
  const values = valuesOf(ancestry?.record);
  for (const symbol of symbols) {
    const outcome = readProperty(
      reader,
      shape,
      symbol,
      ancestry?.scope,
      values,
    );
    if (outcome instanceof Refusal) problems.push(...outcome.problems);
    else if (outcome) shape.properties.push(outcome);
  }
  if (problems.length > 0) return new Refusal(problems);
  // What `toJSON` gives is unknown, but the properties may still hold hidden ones.
  if (reader.isResult && symbols.some(({ name }) => name === "toJSON"))
    return {
      kind: "union",
      members: [
        reader.intern(shape),
        reader.intern({ kind: "any", opaque: true }),
      ],
    };
  return withIndexSignature(
    reader,
    type,
    shape,
    ancestry?.record,
    ancestry?.scope,
  );
}

/** Looks for methods before any property is read, which spares reading a whole SDK. */
function findBehaviour(
  checker: ts.TypeChecker,
  type: ts.Type,
  symbols: ts.Symbol[],
): Refusal | undefined {
  if (
    type.getCallSignatures().length + type.getConstructSignatures().length >
    0
  )
    return cannotCarry("a function");
  const telling = symbols.find((symbol) => {
    const isMethod =
      symbol.flags & ts.SymbolFlags.Method &&
      !(symbol.flags & ts.SymbolFlags.Optional);
    return isMethod || isPrivate(symbol);
  });
  if (!telling) return undefined;
  const name = checker.typeToString(type).slice(0, 60);
  if (/^(Buffer|ArrayBuffer|Blob|File)\b/.test(name))
    return cannotCarry(`a ${name}`, "Use Uint8Array, which arrives as base64.");
  const member = isPrivate(telling) ? "the private member" : "the method";
  return cannotCarry(
    `\`${name}\`, an object with ${member} \`${telling.name}\``,
  );
}

function isPrivate({ valueDeclaration, name }: ts.Symbol): boolean {
  const flags = valueDeclaration
    ? ts.getCombinedModifierFlags(valueDeclaration)
    : 0;
  return (
    (flags & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0 ||
    (name.startsWith("#") &&
      !!valueDeclaration &&
      ts.isClassElement(valueDeclaration))
  );
}

/** Where the one type of all values is written, in `Record<K, V>` or a mapped type. */
function valuesOf(record: Written | undefined): Site | undefined {
  if (!record || !ts.isMappedTypeNode(record.node))
    return argumentOf(record, 1);
  return record.node.type && { node: record.node.type, scope: record.scope };
}

function readProperty(
  reader: ShapeReader,
  owner: ObjectShape,
  symbol: ts.Symbol,
  scope: Scope | undefined,
  values: Site | undefined,
): Property | Refusal | undefined {
  if (isBrand(symbol)) return void (owner.nominal = true);
  const { name, flags, declarations = [] } = symbol;
  const [declaration] = declarations;
  const isOptional = (flags & ts.SymbolFlags.Optional) !== 0;
  // A result's methods are not serialised, so their types are not even asked for.
  if (
    reader.isResult &&
    (flags & ts.SymbolFlags.Method || name.startsWith("#"))
  )
    return undefined;

  let notes: Notes | undefined;
  for (const each of declarations)
    notes = combineNotes(notes, reader.notes.of(each));
  const written = reader.follow(
    declaration ? siteOf(declaration, scope) : values,
  );
  const type = reader.reading.checker.getTypeOfSymbol(symbol);
  const members = membersOf(type);
  const optional = isOptional || members.some(isUndefined);
  if (notes?.hidden || (written && reader.source.isHidden(written))) {
    (owner.hidden ??= []).push(name);
    return optional || reader.isResult
      ? undefined
      : HIDDEN_BUT_REQUIRED.under(name, declaration);
  }
  if (optional && members.every(isUndefined)) return undefined;
  if (!reader.isResult) {
    if (notes?.context) return HOLDS_CONTEXT.under(name, declaration);
    if (
      type.flags & ts.TypeFlags.Any &&
      declaration &&
      ts.isPropertySignature(declaration) &&
      !declaration.type
    )
      return IMPLICIT_ANY.under(name, declaration);
  }

  const constraints = notes?.constraints;
  const shape = reader.readPart(
    name,
    declaration,
    type,
    written,
    constraints && { constraints },
  );
  if (shape instanceof Refusal) {
    if (shape.isFatal || !optional) return shape;
    return void reader.leaveOut(shape, `\`${name}\``);
  }
  const mayVanish =
    reader.isResult &&
    (shape.kind === "any" ||
      flags & ts.SymbolFlags.Accessor ||
      isPrivate(symbol));
  return {
    name,
    shape,
    optional: optional || mayVanish ? true : undefined,
    takesUndefined: optional && !isOptional ? true : undefined,
    description: notes?.description,
    default:
      notes?.default === undefined ? written?.notes?.default : notes.default,
  };
}

function withIndexSignature(
  reader: ShapeReader,
  type: ts.Type,
  shape: ObjectShape,
  record: Written | undefined,
  scope: Scope | undefined,
): Outcome {
  const indexes = reader.reading.checker
    .getIndexInfosOfType(type)
    .filter(
      ({ keyType, type: value }) =>
        !(
          keyType.flags & ts.TypeFlags.ESSymbolLike ||
          value.flags & ts.TypeFlags.Never
        ),
    );
  const index =
    indexes.find(({ keyType }) => keyType.flags & ts.TypeFlags.String) ??
    indexes[0];
  if (!index) return shape;
  const site = index.declaration
    ? siteOf(index.declaration, scope)
    : valuesOf(record);
  const values = readSlot(reader, "[key]", index.type, site);
  if (values instanceof Refusal) return values;

  const keySite = index.declaration
    ? siteOf(index.declaration.parameters[0]!, scope)
    : argumentOf(record, 0);
  const read = reader.readPart(
    "[key]",
    undefined,
    index.keyType,
    reader.follow(keySite),
  );
  if (read instanceof Refusal) return read;
  const keys: Shape =
    read.kind === "number"
      ? reader.intern({ kind: "string", constraints: { pattern: NUMBER_KEY } })
      : read;
  if (shape.properties.length === 0 && !shape.hidden)
    return { kind: "record", keys, values };
  // Beside named properties, only an index that takes every key can be shown.
  return keys.constraints && !reader.isResult
    ? shape
    : { ...shape, rest: values };
}
