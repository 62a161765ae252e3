import { ts } from "ts-morph";

const ANYTHING = "[\\s\\S]*";
const NUMBER = "-?\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d+)?";

const escape = (text: string): string =>
  text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The pattern of a template literal type, or of `Lowercase<string>` and its kin. */
export function patternOf(type: ts.Type): string | undefined {
  if (type.flags & ts.TypeFlags.StringMapping) {
    const rule = casePattern(type);
    return rule && `^${rule}$`;
  }
  const { texts, types } = type as ts.TemplateLiteralType;
  const holes = types.map((hole, i) => {
    const next = texts[i + 1]!;
    const pattern = holePattern(hole, next, i === types.length - 1);
    return pattern === undefined ? undefined : pattern + escape(next);
  });
  if (holes.includes(undefined)) return undefined;
  return `^${escape(texts[0]!)}${holes.join("")}$`
    .replace(`${ANYTHING}$`, "")
    .replace(`^${ANYTHING}`, "");
}

function holePattern(
  hole: ts.Type,
  next: string,
  isLast: boolean,
): string | undefined {
  if (hole.isIntersection())
    return holePattern(
      hole.types.find(({ flags }) => !(flags & ts.TypeFlags.Object))!,
      next,
      isLast,
    );
  const isNumeric = hole.flags & (ts.TypeFlags.Number | ts.TypeFlags.BigInt);
  // The compiler gives one character to a hole that another follows at once,
  // and ends any other at the first match of the text after it. Doing the same
  // keeps matching linear.
  if (!isLast && !next) return isNumeric ? "\\d" : "[\\s\\S]";
  if (hole.flags & ts.TypeFlags.BigInt) return "-?\\d+";
  if (isNumeric) return !isLast && next.startsWith(".") ? "-?\\d+" : NUMBER;
  if (hole.flags & ts.TypeFlags.StringMapping) return casePattern(hole);
  if (!(hole.flags & (ts.TypeFlags.String | ts.TypeFlags.Any)))
    return undefined;
  if (isLast) return ANYTHING;
  return next.length === 1
    ? `[^${escape(next)}]*`
    : `(?:(?!${escape(next)})[\\s\\S])*`;
}

function casePattern(type: ts.Type): string | undefined {
  const { symbol, type: inner } = type as ts.StringMappingType;
  if (!(inner.flags & ts.TypeFlags.String)) return undefined;
  return {
    Lowercase: "\\P{Lu}*",
    Uppercase: "\\P{Ll}*",
    Capitalize: `(?:\\P{Ll}${ANYTHING})?`,
    Uncapitalize: `(?:\\P{Lu}${ANYTHING})?`,
  }[symbol.name];
}
