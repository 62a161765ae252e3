import { ts } from "ts-morph";
import { isSymbolKeyed } from "./members.js";
import { builtinName, isUndefined, membersOf } from "../read-context.js";

const ONE_VALUE =
  ts.TypeFlags.Unit |
  ts.TypeFlags.Never |
  ts.TypeFlags.Void |
  ts.TypeFlags.ESSymbolLike;
const DATA = ts.TypeFlags.String | ts.TypeFlags.Number;

function valuesOf(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Type[] {
  return membersOf(checker.getTypeOfSymbol(symbol)).filter(
    (type) => !isUndefined(type),
  );
}

function holdsOneValue(checker: ts.TypeChecker, symbol: ts.Symbol): boolean {
  const values = valuesOf(checker, symbol);
  return values.length < 2 && values.every(({ flags }) => flags & ONE_VALUE);
}

/** A property that exists only to tell types apart, unlike `_brand_id: number`. */
export function isBrand(checker: ts.TypeChecker, symbol: ts.Symbol): boolean {
  const { name, escapedName } = symbol;
  if (!name.startsWith("_")) return false;
  if (/^__@(iterator|asyncIterator|toStringTag)@/.test(String(escapedName)))
    return false;
  if (isSymbolKeyed(symbol) || /^__(brand|flavor|nominal)_*$/.test(name))
    return !valuesOf(checker, symbol).some(({ flags }) => flags & DATA);
  return (
    /^__?(brand|flavor|nominal)/.test(name) && holdsOneValue(checker, symbol)
  );
}

/** On an array or a `Date`, which have no data of their own, `__tag: "Sorted"` is a brand too. */
export function isBrandOfBuiltin(
  checker: ts.TypeChecker,
  symbol: ts.Symbol,
): boolean {
  return (
    isBrand(checker, symbol) ||
    (symbol.name.startsWith("_") && holdsOneValue(checker, symbol))
  );
}

/** The one part of an intersection that is more than a brand, if there is one. */
export function brandedPart(
  checker: ts.TypeChecker,
  type: ts.IntersectionType,
): ts.Type | undefined {
  const hasBuiltin = type.types.some(
    (part) =>
      builtinName(part.getSymbol())?.match(/^[A-Z]/) ||
      checker.isTupleType(part),
  );
  const marks = hasBuiltin ? isBrandOfBuiltin : isBrand;
  const parts = type.types.filter((part) => {
    const properties = checker.getPropertiesOfType(part);
    return (
      properties.length === 0 ||
      !properties.every((each) => marks(checker, each))
    );
  });
  return parts.length === 1 ? parts[0] : undefined;
}
