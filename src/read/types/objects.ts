import { ts } from "ts-morph";
import type { ObjectShape, Property } from "../../model/shape.js";
import { isBrand } from "./brands.js";
import { isContextType } from "../tools/context-parameters.js";
import {
  isPrivate,
  isSymbolKeyed,
  annotationsOfProperty,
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
  isInstalled,
  isLibrary,
  isUndefined,
  membersOf,
} from "../read-context.js";
import { valuesOf, withIndexSignature } from "./records.js";
import type { Scope, TypeSite } from "./scopes.js";
import type { ShapeOrRefusal, ShapeReader } from "./shapes.js";
import { siteOf, type TypeOrigin } from "./type-origin.js";
import { Dto } from "../validators/decorators/dtos.js";

const HIDDEN_BUT_REQUIRED = Refusal.of(
  "is @hidden but required, so no call could be complete",
  "Make it optional, or pass it in a @context parameter.",
  { fatal: true },
);

/** Reads an object's properties: all of them, or `only` some. */
export function readObject(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
  only?: string[],
): ShapeOrRefusal {
  const { checker } = reader.readContext;
  const members = orderProperties(reader.readContext, type, origin);
  const dto = reader.isResult ? undefined : Dto.of(reader, type, members);
  const symbols = dto?.fields ?? members;
  const own = type.getSymbol();
  const start =
    origin ??
    (own?.declarations &&
      reader.source.follow({ node: own.declarations[0]!, scope: undefined }));
  const ancestry =
    start &&
    reader.source.ancestry(
      !start.symbol && type.isClassOrInterface()
        ? { ...start, symbol: own }
        : start,
    );

  if (!reader.isResult) {
    if (ancestry?.context || isContextType(reader, type)) return HOLDS_CONTEXT;
  }
  const missing = ancestry?.unresolved;
  if (missing && reader.minds(missing)) return doesNotResolve(missing);
  const behaviour = !reader.isResult && findBehaviour(checker, type, symbols);
  if (behaviour) return behaviour;

  let shape: ObjectShape = { kind: "object", properties: [] };
  const problems: Problem[] = [];
  const values = valuesOf(ancestry?.record);
  for (const symbol of symbols) {
    if (only && !only.includes(symbol.name)) continue;
    const outcome = readProperty(
      reader,
      type,
      shape,
      symbol,
      ancestry?.scope,
      values,
    );
    if (outcome instanceof Refusal) problems.push(...outcome.problems);
    else if (outcome) shape.properties.push(outcome);
  }
  if (problems.length > 0) return new Refusal(problems);
  const decorated = dto?.apply(shape) ?? shape;
  if (decorated instanceof Refusal || only) return decorated;
  shape = decorated;
  if (type.getStringIndexType()) {
    const hidden = [...(shape.hidden ?? []), ...reader.hidden.leftOutOf(type)];
    if (hidden.length > 0) shape.hidden = [...new Set(hidden)];
  }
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
    `\`${name}\`, an object with ${member} \`${checker.symbolToString(telling)}\``,
  );
}

function readProperty(
  reader: ShapeReader,
  holder: ts.Type,
  owner: ObjectShape,
  symbol: ts.Symbol,
  scope: Scope | undefined,
  values: TypeSite | undefined,
): Property | Refusal | undefined {
  const { checker } = reader.readContext;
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

  const annotations = annotationsOfProperty(reader, sources, symbol);
  const isHidden =
    isPrivate(symbol) ||
    reader.hidden.has(holder, symbol) ||
    reader.lost?.hides(holder, name);
  if (isHidden && reader.isResult) return hide(reader, owner, symbol, true);
  if (!isHidden && isBrand(checker, symbol)) return void (owner.nominal = true);
  const type = checker.getTypeOfSymbol(symbol);
  const optional = isOptional || membersOf(type).some(isUndefined);
  if (isHidden) return hide(reader, owner, symbol, optional);
  if (optional && membersOf(type).every(isUndefined)) return undefined;
  if (!reader.isResult) {
    if (isSymbolKeyed(symbol))
      return optional
        ? undefined
        : cannotCarry("a property with a symbol for its key").under(
            checker.symbolToString(symbol),
            declaration,
          );
    if (annotations?.context) return HOLDS_CONTEXT.under(name, declaration);
    if (
      type.flags & ts.TypeFlags.Any &&
      declaration &&
      ts.isPropertySignature(declaration) &&
      !declaration.type
    )
      return IMPLICIT_ANY.under(name, declaration);
  }

  const file = declaration?.getSourceFile();
  if (reader.isResult && name === "reason" && file && isLibrary(file))
    return {
      name,
      shape: reader.intern({ kind: "any", rejection: true }),
      optional: true,
    };

  const constraints = annotations?.constraints;
  const origin = reader.follow(
    declaration && symbol.declarations ? siteOf(declaration, scope) : values,
  );
  const shape = reader.readPart(
    name,
    declaration,
    type,
    origin,
    constraints && { constraints },
  );
  if (shape instanceof Refusal) {
    if (shape.isHidden) return hide(reader, owner, symbol, optional);
    // The user cannot mend a package's type, so its result goes without that part.
    if (reader.isResult && file && isInstalled(file)) return undefined;
    if (shape.isFatal || !optional) return shape;
    return void reader.leaveOut(shape, `\`${name}\``);
  }
  const mayVanish =
    reader.isResult &&
    (shape.kind === "any" || flags & ts.SymbolFlags.Accessor);
  const fallback =
    annotations?.default === undefined
      ? origin?.annotations?.default
      : annotations.default;
  const hasRules =
    fallback !== undefined || constraints || origin?.annotations?.constraints;
  return {
    name,
    shape,
    optional: optional || mayVanish ? true : undefined,
    takesUndefined: optional && !isOptional ? true : undefined,
    description: annotations?.description,
    default: fallback,
    at:
      hasRules && declaration
        ? reader.readContext.positionOf(declaration)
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
  const [declaration] = sourcesOf(reader.readContext.checker, symbol);
  return HIDDEN_BUT_REQUIRED.under(symbol.name, declaration);
}
