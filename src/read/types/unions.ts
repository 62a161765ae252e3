import { ts } from "ts-morph";
import type { EnumMember, EnumShape, Shape } from "../../model/shape.js";
import { memberDocs } from "../comments/doc-comment.js";
import { orderMembers } from "./order.js";
import { Refusal } from "./problem.js";
import { membersOf } from "../read-context.js";
import type { ShapeOrRefusal, ShapeReader } from "./shapes.js";
import type { TypeOrigin } from "./type-origin.js";

export function readEnumMember(reader: ShapeReader, type: ts.Type): EnumShape {
  const { checker } = reader.readContext;
  const isBoolean = type.flags & ts.TypeFlags.BooleanLiteral;
  const value = isBoolean
    ? checker.typeToString(type) === "true"
    : (type as ts.StringLiteralType).value;
  const declaration = type.getSymbol()?.valueDeclaration;
  if (!declaration || !ts.isEnumMember(declaration))
    return { kind: "enum", members: [{ value }] };
  const name = (declaration.name as ts.Identifier).text;
  const description = reader.annotationReader.of(declaration)?.description;
  return {
    kind: "enum",
    nominal: true,
    members: [{ value, name, description }],
  };
}

export function readUnion(
  reader: ShapeReader,
  types: readonly ts.Type[],
  origin: TypeOrigin | undefined,
): ShapeOrRefusal {
  const words = origin && readWords(origin.node);
  if (words && areJust(words, types)) return words;
  const members: Shape[] = [];
  const refusals: Refusal[] = [];
  for (const [group, site] of groupAsWritten(reader, types, origin)) {
    const outcome = reader.read(group, site);
    if (outcome instanceof Refusal) refusals.push(outcome);
    else members.push(outcome);
  }
  const fatal =
    refusals.find(({ isHidden }) => isHidden) ??
    refusals.find(({ isFatal }) => isFatal);
  if (fatal) return fatal;
  if (refusals[0] && members.every(({ kind }) => kind === "null"))
    return refusals[0];
  for (const refusal of refusals)
    reader.leaveOut(refusal, "that member of the union");
  return simplify(reader, members);
}

/** The commonest union, `"a" | "b"`, is read in one step. */
function readWords(node: ts.Node): EnumShape | undefined {
  if (!ts.isUnionTypeNode(node)) return undefined;
  const words = new Set<string>();
  for (const member of node.types)
    if (ts.isLiteralTypeNode(member) && ts.isStringLiteralLike(member.literal))
      words.add(member.literal.text);
  if (words.size < node.types.length) return undefined;
  const docs = memberDocs(node);
  return {
    kind: "enum",
    members: [...words].map((value, i) => ({ value, description: docs[i] })),
  };
}

/** A utility type may have made something else of the words that are written. */
function areJust({ members }: EnumShape, types: readonly ts.Type[]): boolean {
  const words = new Set(members.map(({ value }) => value));
  return (
    types.length === words.size &&
    types.every(
      (type) =>
        type.flags === ts.TypeFlags.StringLiteral &&
        words.has((type as ts.StringLiteralType).value),
    )
  );
}

/** Pairs each written member with the checker's types for it, in order. */
function groupAsWritten(
  reader: ShapeReader,
  types: readonly ts.Type[],
  origin: TypeOrigin | undefined,
): [ts.Type[], TypeOrigin | undefined][] {
  const { checker } = reader.readContext;
  const present = new Set(types);
  const unclaimed = new Set(types);
  const groups: [ts.Type[], TypeOrigin | undefined][] = [];
  const nodes =
    origin && ts.isUnionTypeNode(origin.node) ? origin.node.types : [];
  for (const node of nodes) {
    const site = reader.source.follow({ node, scope: origin!.scope });
    let declared = membersOf(checker.getTypeFromTypeNode(node));
    if (declared[0]!.isTypeParameter())
      declared = membersOf(checker.getTypeAtLocation(site.node));
    const group = declared.flatMap((type) => {
      // The checker drops `"auto"` beside a string, whose tags may refuse it.
      if (
        present.has(type) ||
        present.has(checker.getBaseTypeOfLiteralType(type))
      )
        return [type];
      // Written with type parameters, so only its kind can be recognised.
      const instances = [...unclaimed].filter(
        (other) => originOf(other) === originOf(type),
      );
      return instances.length === 1 ? instances : [];
    });
    for (const type of group) unclaimed.delete(type);
    if (group.length > 0) groups.push([group, site]);
  }
  // A mapped type may have added null to what was written as a single type.
  const others = types.filter(({ flags }) => !(flags & ts.TypeFlags.Null));
  const bare =
    origin && nodes.length === 0 && others.length === 1
      ? { ...origin, name: undefined, annotations: undefined }
      : undefined;
  for (const type of orderMembers(reader.readContext, [...unclaimed], origin))
    groups.push([[type], type === others[0] ? bare : undefined]);
  return groups;
}

function originOf(type: ts.Type): unknown {
  const isObject = type.flags & ts.TypeFlags.Object;
  return (
    (isObject && (type.getSymbol() ?? (type as ts.TypeReference).target)) ||
    type
  );
}

const isBare = ({ description, validators }: Shape): boolean =>
  !description && !validators;

/** Flattens what has no annotations of its own, and gathers literals into one enum. */
function simplify(reader: ShapeReader, shapes: Shape[]): Shape {
  const flat = new Set(
    shapes.flatMap((shape) =>
      shape.kind === "union" && isBare(shape) ? shape.members : shape,
    ),
  );
  if (flat.size === 1) return [...flat][0]!;
  const enums = [...flat].filter(
    (shape): shape is EnumShape => shape.kind === "enum" && isBare(shape),
  );
  const literals = new Map<unknown, EnumMember>();
  for (const member of enums.flatMap(({ members }) => members))
    literals.set(member.value, member);

  const gathered: Shape[] = [];
  if (literals.has(true) && literals.has(false)) {
    literals.delete(true);
    literals.delete(false);
    gathered.push(reader.intern({ kind: "boolean" }));
  }
  if (enums.length === 1 && gathered.length === 0) gathered.push(enums[0]!);
  else if (literals.size > 0) {
    const nominal = enums.some((shape) => shape.nominal) || undefined;
    gathered.unshift(
      reader.intern({ kind: "enum", members: [...literals.values()], nominal }),
    );
  }
  const absorbed = new Set<Shape>(enums);
  const members = [...flat].flatMap((shape) =>
    shape === enums[0] ? gathered : absorbed.has(shape) ? [] : shape,
  );
  return members.length === 1 ? members[0]! : { kind: "union", members };
}
