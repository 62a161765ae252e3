import { ts } from "ts-morph";
import { brandedPart } from "./brands.js";
import { readBuiltin } from "./builtins.js";
import {
  combineAnnotations,
  type ValueAnnotations,
} from "../comments/annotations.js";
import { readObject } from "./objects.js";
import {
  cannotCarry,
  HOLDS_CONTEXT,
  HOLDS_HIDDEN,
  Refusal,
} from "./problem.js";
import { membersOf } from "../read-context.js";
import { readResultObject } from "./results/result-objects.js";
import type { ShapeOrRefusal, ShapeReader } from "./shapes.js";
import { patternOf } from "./template-literal.js";
import { readEnumMember } from "./unions.js";
import type { TypeOrigin } from "./type-origin.js";

const PRIMITIVE =
  ts.TypeFlags.StringLike |
  ts.TypeFlags.NumberLike |
  ts.TypeFlags.BooleanLike |
  ts.TypeFlags.BigIntLike |
  ts.TypeFlags.Null;

/** Reads one type that is no union, by what kind of type it is. */
export function readKind(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
): ShapeOrRefusal {
  const { checker } = reader.readContext;
  const { flags } = type;
  // The checker makes one plain number of `Positive & Small`.
  if (
    flags & (ts.TypeFlags.String | ts.TypeFlags.Number) &&
    origin &&
    ts.isIntersectionTypeNode(origin.node)
  )
    return readBranded(reader, type, origin);
  if (flags & ts.TypeFlags.String) return { kind: "string" };
  if (flags & ts.TypeFlags.Number) return { kind: "number" };
  if (flags & ts.TypeFlags.Null) return { kind: "null" };
  if (flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return { kind: "any" };
  if (flags & ts.TypeFlags.BigInt) return { kind: "builtin", type: "bigint" };
  if (
    flags &
    (ts.TypeFlags.StringLiteral |
      ts.TypeFlags.NumberLiteral |
      ts.TypeFlags.BooleanLiteral)
  )
    return readEnumMember(reader, type);
  if (flags & (ts.TypeFlags.TemplateLiteral | ts.TypeFlags.StringMapping)) {
    const pattern = patternOf(type);
    if (pattern !== undefined)
      return {
        kind: "string",
        nominal: true,
        constraints: pattern && !reader.isResult ? { pattern } : undefined,
      };
  } else if (flags & ts.TypeFlags.Instantiable)
    return readGeneric(reader, type, origin);
  // What a function returns as an `object` may be an array.
  if (flags & ts.TypeFlags.NonPrimitive && reader.isResult)
    return { kind: "any" };
  if (flags & ts.TypeFlags.NonPrimitive)
    return {
      kind: "record",
      keys: reader.intern({ kind: "string" }),
      values: reader.intern({ kind: "any" }),
    };
  if (type.isIntersection()) {
    const base =
      type.types.find((part) => part.flags & PRIMITIVE) ??
      brandedPart(checker, type);
    if (base) return readBranded(reader, base, origin);
  } else if (!(flags & ts.TypeFlags.Object)) {
    const fix =
      flags & PRIMITIVE
        ? "Use a plainer type, such as string with @pattern."
        : undefined;
    return cannotCarry(`\`${checker.typeToString(type)}\``, fix);
  }
  const readOther = reader.isResult ? readResultObject : readObject;
  return readBuiltin(reader, type, origin) ?? readOther(reader, type, origin);
}

function readBranded(
  reader: ShapeReader,
  base: ts.Type,
  origin: TypeOrigin | undefined,
): ShapeOrRefusal {
  const { checker } = reader.readContext;
  const node = origin?.node;
  const parts = node && ts.isIntersectionTypeNode(node) ? node.types : [];
  const sites = parts.map((part) =>
    reader.source.follow({ node: part, scope: origin!.scope }),
  );
  const site = sites.find(
    (part) => checker.getTypeAtLocation(part.node).flags & base.flags,
  );
  let others: ValueAnnotations | undefined;
  for (const part of sites)
    if (part !== site) others = combineAnnotations(others, part.annotations);
  if (others?.hidden) return HOLDS_HIDDEN;
  if (others?.context && !reader.isResult) return HOLDS_CONTEXT;
  const constraints = others?.constraints;
  const outcome = reader.read([base], site, constraints && { constraints });
  if (outcome instanceof Refusal || outcome.kind === "ref") return outcome;
  return { ...outcome, nominal: true };
}

/** A function's own type parameter takes whatever its constraint does. */
function readGeneric(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
): ShapeOrRefusal {
  const { checker } = reader.readContext;
  const isSimple =
    type.flags & ts.TypeFlags.TypeParameter ||
    (type as ts.IndexedAccessType).indexType?.isLiteral();
  if (!isSimple && !reader.isResult)
    return Refusal.of(
      `is \`${checker.typeToString(type)}\`, which depends on a type parameter`,
      "Put @tool on a function with concrete types that calls this one.",
      { fatal: true },
    );
  const bound =
    checker.getBaseConstraintOfType(type) ?? checker.getUnknownType();
  const declaration = type
    .getSymbol()
    ?.declarations?.find(ts.isTypeParameterDeclaration);
  const site = declaration?.constraint && {
    node: declaration.constraint,
    scope: origin?.scope,
  };
  return reader.read(membersOf(bound), reader.follow(site));
}
