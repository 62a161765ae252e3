import { ts } from "ts-morph";
import type { ObjectShape, Property } from "../../model/shape.js";
import { isBrand } from "./brands.js";
import { isContextType } from "../tools/context-parameters.js";
import {
  hiddenButOmitted,
  isPrivate,
  isSymbolKeyed,
  notesOfProperty,
  sourcesOf,
} from "./members.js";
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
  isLibrary,
  isUndefined,
  membersOf,
} from "../read-context.js";
import { valuesOf, withIndexSignature } from "./records.js";
import type { Scope, TypeSite } from "./scopes.js";
import type { ShapeOrRefusal, ShapeReader } from "./shapes.js";
import { siteOf, type TypeOrigin } from "./type-origin.js";

const HIDDEN_BUT_REQUIRED = Refusal.of(
  "is @hidden but required, so no call could be complete",
  "Make it optional, or pass it in a @context parameter.",
  { fatal: true },
);

export function readObject(
  reader: ShapeReader,
  type: ts.Type,
  written: TypeOrigin | undefined,
): ShapeOrRefusal {
  const { checker } = reader.reading;
  const symbols = orderProperties(reader.reading, type, written);
  const own = type.getSymbol();
  const origin =
    written ??
    (own?.declarations &&
      reader.source.follow({ node: own.declarations[0]!, scope: undefined }));
  const ancestry =
    origin &&
    reader.source.ancestry(
      !origin.symbol && type.isClassOrInterface()
        ? { ...origin, symbol: own }
        : origin,
    );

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
  const hasToJson =
    reader.isResult && symbols.some(({ name }) => name === "toJSON");
  for (const symbol of symbols) {
    // JSON would show what the compiler keeps private, unless the class says what to show.
    if (reader.isResult && !hasToJson && isPrivate(symbol)) {
      if (!(symbol.flags & ts.SymbolFlags.Method))
        (shape.hidden ??= []).push(symbol.name);
      continue;
    }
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
  if (reader.isResult) {
    const omitted = hiddenButOmitted(reader, symbols, written);
    if (omitted.length > 0)
      shape.hidden = [...(shape.hidden ?? []), ...omitted];
    if (isSerialisedOtherwise(type, symbols))
      return reader.opaque([type], [reader.intern(shape)]);
  }
  return withIndexSignature(
    reader,
    type,
    shape,
    ancestry?.record,
    ancestry?.scope,
  );
}

/** Whether a result's JSON may not be made of the properties that its type lists. */
function isSerialisedOtherwise(type: ts.Type, symbols: ts.Symbol[]): boolean {
  return symbols.some(({ name, escapedName, declarations }) => {
    const isOfError =
      name === "stack" &&
      !!declarations &&
      isLibrary(declarations[0]!.getSourceFile());
    return (
      name === "toJSON" ||
      isOfError ||
      String(escapedName).startsWith("__@iterator@") ||
      (name === "length" && !!type.getNumberIndexType())
    );
  });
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
    `\`${name}\`, an object with ${member} \`${checker.symbolToString(telling)}\``,
  );
}

function readProperty(
  reader: ShapeReader,
  owner: ObjectShape,
  symbol: ts.Symbol,
  scope: Scope | undefined,
  values: TypeSite | undefined,
): Property | Refusal | undefined {
  const { checker } = reader.reading;
  const { name, flags } = symbol;
  const sources = sourcesOf(checker, symbol);
  const declaration = sources[0];
  const isOptional = (flags & ts.SymbolFlags.Optional) !== 0;
  // A result's methods are not serialised, so their types are not even asked for.
  if (
    reader.isResult &&
    (flags & ts.SymbolFlags.Method ||
      name.startsWith("#") ||
      isSymbolKeyed(symbol))
  )
    return undefined;

  const notes = notesOfProperty(reader, sources, symbol);
  if (!notes?.hidden && isBrand(checker, symbol))
    return void (owner.nominal = true);
  const type = checker.getTypeOfSymbol(symbol);
  const optional = isOptional || membersOf(type).some(isUndefined);
  if (notes?.hidden) return hide(reader, owner, symbol, optional);
  if (optional && membersOf(type).every(isUndefined)) return undefined;
  if (!reader.isResult) {
    if (isSymbolKeyed(symbol))
      return optional
        ? undefined
        : cannotCarry("a property with a symbol for its key").under(
            checker.symbolToString(symbol),
            declaration,
          );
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
  const written = reader.follow(
    declaration && symbol.declarations ? siteOf(declaration, scope) : values,
  );
  const shape = reader.readPart(
    name,
    declaration,
    type,
    written,
    constraints && { constraints },
  );
  if (shape instanceof Refusal) {
    if (shape.isHidden) return hide(reader, owner, symbol, optional);
    if (shape.isFatal || !optional) return shape;
    return void reader.leaveOut(shape, `\`${name}\``);
  }
  const mayVanish =
    reader.isResult &&
    (shape.kind === "any" ||
      flags & ts.SymbolFlags.Accessor ||
      isPrivate(symbol));
  const fallback =
    notes?.default === undefined ? written?.notes?.default : notes.default;
  const hasRules =
    fallback !== undefined || constraints || written?.notes?.constraints;
  return {
    name,
    shape,
    optional: optional || mayVanish ? true : undefined,
    takesUndefined: optional && !isOptional ? true : undefined,
    description: notes?.description,
    default: fallback,
    at:
      hasRules && declaration
        ? reader.reading.positionOf(declaration)
        : undefined,
  };
}

function hide(
  reader: ShapeReader,
  owner: ObjectShape,
  symbol: ts.Symbol,
  optional: boolean,
): Refusal | undefined {
  (owner.hidden ??= []).push(symbol.name);
  if (optional || reader.isResult) return undefined;
  const [declaration] = sourcesOf(reader.reading.checker, symbol);
  return HIDDEN_BUT_REQUIRED.under(symbol.name, declaration);
}
