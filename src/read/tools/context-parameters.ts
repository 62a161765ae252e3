import { ts } from "ts-morph";
import { lowerFirstWord } from "../../model/names.js";
import type { Parameter } from "../../model/tool.js";
import { suggest } from "../../support/spelling.js";
import type { Target } from "./callee.js";
import { docRange, parseDoc } from "../comments/doc-comment.js";
import type { ToolDeclaration } from "./declarations.js";
import { notesOfHolder } from "../types/members.js";
import { contextNames } from "../comments/parameter-docs.js";
import {
  boundOf,
  builtinName,
  isUndefined,
  membersOf,
} from "../read-context.js";
import type { ShapeReader } from "../types/shapes.js";
import {
  namesOf,
  slotsOf,
  type SignatureParameter,
} from "./signature-parameters.js";
import { typeIdentity } from "./type-identity.js";
import { siteOf } from "../types/type-origin.js";

/** Whether a type is, or takes properties from, one marked `@context`. */
export function isContextType(reader: ShapeReader, type: ts.Type): boolean {
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
    return false;
  const isMarkedHolder = (node: ts.Node) =>
    !!notesOfHolder(reader, node)?.context;
  const own: readonly ts.Node[] = type.getSymbol()?.declarations ?? [];
  return (
    own.some(isMarkedHolder) ||
    reader.reading.checker
      .getPropertiesOfType(type)
      .some(({ declarations }) => {
        const holder = declarations?.[0]?.parent;
        return !!holder && holder !== own[0] && isMarkedHolder(holder);
      })
  );
}

/**
 * Whether a parameter is marked anywhere that it is declared: in the function
 * itself, the type of its const, a function that it wraps, another overload.
 */
function isMarked(
  reader: ShapeReader,
  { name, own, declaration }: SignatureParameter,
): boolean {
  const overloads = (own && overloadsOf(reader, own.parent)) ?? [];
  return (
    isMarkedAt(reader, declaration) ||
    (!!own && own !== declaration && isMarkedAt(reader, own)) ||
    overloads.some(({ parameters }) =>
      parameters.some(
        (other) => other.name.getText() === name && isMarkedAt(reader, other),
      ),
    )
  );
}

function isMarkedAt(reader: ShapeReader, node: ts.Node): boolean {
  if (!ts.isParameter(node)) return false;
  if (reader.notes.of(node)?.context) return true;
  const { parent } = node;
  const holder = ts.isVariableDeclaration(parent.parent)
    ? parent.parent.parent.parent
    : parent;
  const { text } = node.getSourceFile();
  const range = docRange(holder, text);
  if (!range || !text.slice(range.pos, range.end).includes("@context"))
    return false;
  const names = parent.parameters.map((each) => each.name.getText());
  return contextNames(parseDoc(text, range, "tool"), names).has(
    node.name.getText(),
  );
}

/** All of a function's signatures and its implementation, given one without a body. */
function overloadsOf(
  reader: ShapeReader,
  node: ts.SignatureDeclaration,
): ts.SignatureDeclaration[] | undefined {
  if (!node.name || (node as ts.FunctionDeclaration).body) return undefined;
  return reader.reading
    .symbolOf(node.name)
    ?.declarations?.filter(ts.isFunctionLike);
}

/** Whether `| undefined` is written, here or in an alias in the same file. */
function takesUndefined(
  reader: ShapeReader,
  node: ts.Node,
  depth = 0,
): boolean {
  if (ts.isUnionTypeNode(node))
    return node.types.some(
      ({ kind }) => kind === ts.SyntaxKind.UndefinedKeyword,
    );
  const alias =
    ts.isTypeReferenceNode(node) &&
    ts.isIdentifier(node.typeName) &&
    reader.reading
      .symbolAt(node.typeName)
      ?.declarations?.find(ts.isTypeAliasDeclaration);
  return (
    !!alias &&
    alias.getSourceFile() === node.getSourceFile() &&
    depth < 8 &&
    takesUndefined(reader, alias.type, depth + 1)
  );
}

/** A tool's parameters, with those that are written as context marked so. */
export function markedSlotsOf(
  reader: ShapeReader,
  tool: string,
  mark: ToolDeclaration,
  target: Target,
): SignatureParameter[] {
  const { reading } = reader;
  const slots = slotsOf(reading.checker, target, mark.node);
  const names = namesOf(slots);
  const marked = contextNames(mark.doc, names);
  marked.forEach((offset, name) => {
    if (!names.includes(name))
      reading.error(
        reading.positionOf(mark.node, offset),
        `@context names no parameter of ${tool}.`,
        `${suggest(name, names)} Write the names right after the tag, or /** @context */ before each parameter.`,
      );
  });
  for (const slot of slots)
    if (marked.has(slot.name ?? "") || isWrittenAsContext(reader, slot))
      slot.supplied = contextParameter(reader, slot);
  return slots;
}

function isWrittenAsContext(
  reader: ShapeReader,
  slot: SignatureParameter,
): boolean {
  const { source } = reader;
  return (
    isMarked(reader, slot) ||
    source.ancestry(source.follow(siteOf(slot.declaration, undefined))).context
  );
}

/** The types that a parameter's value may have, if there is one. */
export function valueTypesOf(slot: SignatureParameter): ts.Type[] {
  return membersOf(boundOf(slot.type())).filter(
    (type) => !isUndefined(type) && !(type.flags & ts.TypeFlags.Null),
  );
}

/** Where a parameter comes from by its types alone, if not from the model. */
export function suppliedByType(
  reader: ShapeReader,
  slot: SignatureParameter,
  types: ts.Type[],
): Parameter | undefined {
  if (types.some((type) => isContextType(reader, type)))
    return contextParameter(reader, slot);
  const isSignal = types.some(
    (type) => builtinName(type.getSymbol()) === "AbortSignal",
  );
  return isSignal ? { from: "signal" } : undefined;
}

function contextParameter(
  reader: ShapeReader,
  slot: SignatureParameter,
): Parameter {
  const site = siteOf(slot.declaration, undefined);
  return {
    from: "context",
    key:
      slot.name ?? lowerFirstWord(reader.source.follow(site).name || "context"),
    type: typeIdentity(reader.reading, slot.declaration),
    // Judged by what is written, since the type itself need not be loaded.
    optional: slot.optional || takesUndefined(reader, site.node),
  };
}
