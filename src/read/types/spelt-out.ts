// Most annotations name nothing: `string`, `"a" | "b"`, `{ … }[]`. What is
// written is then all that there is to know, and the checker need not be asked.
import { ts } from "ts-morph";
import type { Shape } from "../../model/shape.js";
import { Refusal } from "./problem.js";
import { membersOf } from "../read-context.js";
import type { Scope } from "./scopes.js";
import type { ShapeOrRefusal, ShapeReader } from "./shapes.js";
import { readWords } from "./unions.js";

/** Whether a type names no other, short of the members of its objects. */
function isSpeltOut(node: ts.Node): boolean {
  switch (node.kind) {
    case ts.SyntaxKind.StringKeyword:
    case ts.SyntaxKind.NumberKeyword:
    case ts.SyntaxKind.BooleanKeyword:
    case ts.SyntaxKind.TypeLiteral:
      return true;
    case ts.SyntaxKind.LiteralType: {
      // A bigint literal is left out, with a warning at each place.
      const { literal } = node as ts.LiteralTypeNode;
      const digits = ts.isPrefixUnaryExpression(literal)
        ? literal.operand
        : literal;
      return !ts.isBigIntLiteral(digits);
    }
    case ts.SyntaxKind.ArrayType:
      return isSpeltOut((node as ts.ArrayTypeNode).elementType);
    case ts.SyntaxKind.UnionType:
      return (node as ts.UnionTypeNode).types.every(isSpeltOut);
    default:
      return false;
  }
}

/** Whether a type would mean the same anywhere: its members name no other either. */
export function isSelfContained(node: ts.Node): boolean {
  if (ts.isArrayTypeNode(node)) return isSelfContained(node.elementType);
  if (ts.isUnionTypeNode(node)) return node.types.every(isSelfContained);
  if (!ts.isTypeLiteralNode(node)) return isSpeltOut(node);
  return node.members.every(
    (member) =>
      ts.isPropertySignature(member) &&
      !ts.isComputedPropertyName(member.name) &&
      !!member.type &&
      isSelfContained(member.type),
  );
}

/** A property's annotation, if that is spelt out and nothing has altered its type. */
export function speltOutTypeOf({
  flags,
  declarations,
}: ts.Symbol): ts.TypeNode | undefined {
  if (flags & ts.SymbolFlags.Transient || declarations?.length !== 1)
    return undefined;
  const declaration = declarations[0]!;
  const type = ts.isPropertySignature(declaration) && declaration.type;
  return type && isSpeltOut(type) ? type : undefined;
}

export class SpeltOutReader {
  readonly #reader: ShapeReader;
  readonly #keywords: Map<ts.SyntaxKind, Shape>;
  readonly #byText = new Map<string, Shape>();

  constructor(reader: ShapeReader) {
    this.#reader = reader;
    this.#keywords = new Map<ts.SyntaxKind, Shape>([
      [ts.SyntaxKind.StringKeyword, reader.intern({ kind: "string" })],
      [ts.SyntaxKind.NumberKeyword, reader.intern({ kind: "number" })],
      [ts.SyntaxKind.BooleanKeyword, reader.intern({ kind: "boolean" })],
    ]);
  }

  read(node: ts.Node, scope: Scope | undefined): ShapeOrRefusal {
    const keyword = this.#keywords.get(node.kind);
    if (keyword) return keyword;
    const reader = this.#reader;
    if (ts.isArrayTypeNode(node)) {
      const items = reader.under("[]", undefined, () =>
        this.read(node.elementType, scope),
      );
      return items instanceof Refusal
        ? items
        : reader.intern({ kind: "array", items });
    }
    const text = node.getSourceFile().text.slice(node.pos, node.end);
    const known = this.#byText.get(text);
    if (known) return known;
    const words = readWords(node);
    const outcome = words
      ? reader.intern(words)
      : reader.read(
          membersOf(
            reader.reading.checker.getTypeFromTypeNode(node as ts.TypeNode),
          ),
          reader.follow({ node, scope }),
        );
    // A tag may be at fault, which is reported wherever it stands.
    if (
      !(outcome instanceof Refusal) &&
      !text.includes("@") &&
      isSelfContained(node)
    )
      this.#byText.set(text, outcome);
    return outcome;
  }
}
