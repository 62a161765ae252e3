// Inference forgets: `user ?? {}` is a `{}`, and `clone(user)` may be an `any`.
// The expressions that a function returns still tell what its value holds.
import { ts } from "ts-morph";
import { isInstalled, isLibrary, membersOf } from "../../read-context.js";
import { operandOf } from "../../tools/syntax.js";
import {
  contentsOf,
  isInferredEmpty,
  literalOf,
  OPEN_TYPES,
} from "./contents.js";
import {
  generatorPartOf,
  isGeneratorFunction,
  yieldsOf,
  type GeneratorPart,
} from "./generators.js";
import { isObjectType } from "./hidden.js";
import type { ShapeReader } from "../shapes.js";
import { choicesOf, isLiteral, resolvedIn, storedIn } from "./value-sources.js";

/** The hidden names that the open value being built still declares. Absent if none is. */
type Kept = Set<string> | undefined;

/** The calls by which models give their own fields. */
const TO_PLAIN_DATA = /^(to[A-Z]|serialize|get\(\{\s*plain)/;

/** The checker makes several types of one literal as it widens it. */
const identityOf = (type: ts.Type): object => literalOf(type) ?? type;

export class LostTypes {
  /** The hidden names whose values may have gone into data of no declared type. */
  readonly concealed = new Set<string>();
  readonly #reader: ShapeReader;
  readonly #checker: ts.TypeChecker;
  /** Without open data in the result, only the types of choices are asked for. */
  readonly #isOpen: boolean;
  readonly #part: GeneratorPart | undefined;
  readonly #absorbed = new Map<object, Set<ts.Type>>();
  readonly #visited = new Map<ts.Node, Set<string | undefined>>();
  #changesReading = false;

  /** `part` says which of a generator's values is being followed. */
  constructor(reader: ShapeReader, isOpen: boolean, part?: GeneratorPart) {
    this.#part = part;
    this.#reader = reader;
    this.#checker = reader.readContext.checker;
    this.#isOpen = isOpen;
  }

  /** Whether some type must be read again, knowing what it stands for. */
  get changesReading(): boolean {
    return this.#changesReading;
  }

  /** The types that the checker dropped from a union, since they pass for this one. */
  absorbedBy(type: ts.Type): ts.Type[] {
    return [...(this.#absorbed.get(identityOf(type)) ?? [])];
  }

  /** Whether a property is hidden in a type that this one stands for. */
  hides(type: ts.Type, name: string): boolean {
    return this.absorbedBy(type).some((other) => {
      const property = other.getProperty(name);
      return !!property && this.#reader.hidden.has(other, property);
    });
  }

  /** Follows an expression, or a function, back to all that its value is made from. */
  visit(node: ts.Node, outer?: Kept): void {
    if (isLiteral(node)) return;
    const state = outer && [...outer].join();
    const states = this.#visited.get(node) ?? new Set();
    if (states.has(state)) return;
    this.#visited.set(node, states.add(state));

    let kept = outer;
    if (this.#isOpen) {
      const type = this.#valueTypeOf(node);
      if (isScalar(type) && !mayBeJson(node)) return;
      const { hidden, isOpen } = contentsOf(this.#reader, type);
      for (const name of outer ? hidden : [])
        if (!outer!.has(name)) this.concealed.add(name);
      if (isOpen) kept = hidden;
    }
    const yields =
      this.#part === "yield" &&
      ts.isFunctionLike(node) &&
      !node.type &&
      isGeneratorFunction(node);
    const choices = yields ? yieldsOf(node) : choicesOf(node);
    if (choices) this.#noteChoice(node, choices);
    for (const part of choices ?? this.#partsOf(node, kept))
      this.visit(part, kept);
  }

  /** What an expression gives once it is awaited or, if it is a function, called. */
  #valueTypeOf(node: ts.Node): ts.Type {
    const checker = this.#checker;
    const own = checker.getTypeAtLocation(node);
    const signature = ts.isFunctionLike(node)
      ? checker.getSignatureFromDeclaration(node)
      : own.getCallSignatures()[0];
    const type = signature?.getReturnType() ?? own;
    const awaited = checker.getAwaitedType(type) ?? type;
    return (
      (this.#part && generatorPartOf(checker, awaited, this.#part)) ?? awaited
    );
  }

  #noteChoice(node: ts.Node, choices: readonly ts.Node[]): void {
    const candidates = choices.filter((choice) => !isLiteral(choice));
    if (choices.length < 2 || candidates.length === 0) return;
    const itemOf = (type: ts.Type) => type.getNumberIndexType() ?? type;
    const whole = this.#valueTypeOf(node);
    const merged = ts.isArrayLiteralExpression(node) ? itemOf(whole) : whole;
    for (const choice of candidates)
      this.#absorb(merged, this.#valueTypeOf(choice), []);
  }

  /** Notes values that may come out as `node`, or as its items, under its type. */
  #noteFlow(node: ts.Node, values: readonly ts.Node[]): void {
    if (values.length === 0) return;
    const whole = this.#valueTypeOf(node);
    const targets = [whole, whole.getNumberIndexType() ?? whole].flatMap(
      membersOf,
    );
    // An empty object is more likely filled with them than replaced by them.
    for (const target of new Set(
      targets.filter((each) => !isInferredEmpty(each)),
    ))
      for (const value of values)
        this.#absorb(target, this.#valueTypeOf(value), []);
  }

  #absorb(merged: ts.Type, given: ts.Type, trail: unknown[]): void {
    const checker = this.#checker;
    const survivors = membersOf(merged).filter(isObjectType);
    for (const type of membersOf(given)) {
      if (isScalar(type)) continue;
      for (const survivor of survivors) {
        const identity = identityOf(survivor);
        const known = this.#absorbed.get(identity) ?? new Set();
        const isEmpty = isInferredEmpty(survivor);
        if (known.has(type) || identity === identityOf(type)) continue;
        // A `{}` takes in the other members later, when the union is widened.
        const isAbsorbed =
          isEmpty ||
          (!survivors.includes(type) &&
            checker.isTypeAssignableTo(type, survivor));
        if (!isAbsorbed) continue;
        this.#absorbed.set(identity, known.add(type));
        if (isEmpty) this.#changesReading = true;
        else this.#absorbParts(survivor, type, trail);
      }
    }
  }

  #absorbParts(survivor: ts.Type, type: ts.Type, trail: unknown[]): void {
    const checker = this.#checker;
    const [items, others] = [survivor, type].map((each) =>
      each.getNumberIndexType(),
    );
    if (items && others) return this.#absorb(items, others, trail);
    for (const property of survivor.getProperties()) {
      const other = type.getProperty(property.name);
      const place = property.declarations?.[0] ?? property.name;
      // A generic type may grow without end as it nests in itself.
      if (!other || other === property || trail.includes(place)) continue;
      if (property.flags & ts.SymbolFlags.Method) continue;
      if (this.#reader.hidden.has(type, other)) this.#changesReading = true;
      const [merged, given] = [property, other].map((each) =>
        checker.getTypeOfSymbol(each),
      );
      this.#absorb(merged!, given!, [...trail, place]);
    }
  }

  #partsOf(node: ts.Node, kept: Kept): readonly ts.Node[] {
    const operand = operandOf(node);
    if (operand) return [operand];
    if (ts.isAwaitExpression(node) || ts.isSpreadElement(node))
      return [node.expression];
    if (ts.isYieldExpression(node) && node.expression) return [node.expression];
    if (ts.isObjectLiteralExpression(node))
      return node.properties.flatMap((member) => {
        if (ts.isSpreadAssignment(member)) return member.expression;
        if (ts.isPropertyAssignment(member)) return member.initializer;
        return ts.isShorthandPropertyAssignment(member) ? member.name : member;
      });
    if (ts.isCallExpression(node) || ts.isNewExpression(node))
      return this.#inputsOf(node);
    if (
      ts.isTaggedTemplateExpression(node) &&
      ts.isTemplateExpression(node.template)
    )
      return node.template.templateSpans.map(({ expression }) => expression);
    if (ts.isElementAccessExpression(node)) return [node.expression];
    if (ts.isIdentifier(node)) return this.#valuesOf(node, kept);
    if (!ts.isPropertyAccessExpression(node)) return [];
    const isDeclared = this.#reader.readContext.symbolAt(node.name);
    return isDeclared ? this.#valuesOf(node.name, kept) : [node.expression];
  }

  #inputsOf(call: ts.CallExpression | ts.NewExpression): ts.Node[] {
    const given = call.arguments ?? [];
    const callee = call.expression;
    const { declaration } = this.#checker.getResolvedSignature(call) ?? {};
    const file = declaration?.getSourceFile();
    const inputs: ts.Node[] = [...given, ...resolvedIn(call)];
    const mayMerge =
      given.length > 1
        ? declaration?.typeParameters
        : callee.getText().endsWith(".concat");
    if (mayMerge)
      this.#noteFlow(
        call,
        given.filter((each) => !isLiteral(each) && !ts.isFunctionLike(each)),
      );
    if (file && !isInstalled(file) && ts.isFunctionLike(declaration))
      inputs.push(declaration);
    if (!ts.isPropertyAccessExpression(callee)) return inputs;
    // `rows.slice()` and `row.toObject()` give what they are called on; `db.find()` does not.
    const method = callee.name.text;
    const givesItself =
      (!file ||
        isLibrary(file) ||
        TO_PLAIN_DATA.test(
          call.getText().slice(callee.name.getStart() - call.getStart()),
        )) &&
      !/^(map|flatMap|reduce)$/.test(method);
    return givesItself ? [...inputs, callee.expression] : inputs;
  }

  /** What is put into a variable or a property. */
  #valuesOf(name: ts.Node, kept: Kept): ts.Node[] {
    const { readContext } = this.#reader;
    let symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? this.#checker.getShorthandAssignmentValueSymbol(name.parent)
      : readContext.symbolOf(name);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias)
      symbol = this.#checker.getAliasedSymbol(symbol);
    let declaration: ts.Node | undefined = symbol?.valueDeclaration;
    if (!declaration || isInstalled(declaration.getSourceFile())) return [];
    if (ts.isFunctionLike(declaration)) return [declaration];
    if (ts.isShorthandPropertyAssignment(declaration))
      return [declaration.name];
    const isInferred = !(declaration as ts.VariableDeclaration).type;
    const later =
      (kept || isInferred) && ts.isVariableDeclaration(declaration)
        ? storedIn(declaration)
        : [];
    if (isInferred) this.#noteFlow(name, later);
    if (ts.isBindingElement(declaration))
      declaration = ts.walkUpBindingElementsAndPatterns(declaration);
    const { initializer, type } = declaration as ts.VariableDeclaration;
    const loop = declaration.parent.parent;
    if (loop && ts.isForOfStatement(loop)) return [loop.expression];
    return initializer && (kept || !type) ? [initializer, ...later] : later;
  }
}

function isScalar(type: ts.Type): boolean {
  const others = OPEN_TYPES | ts.TypeFlags.Instantiable;
  return !membersOf(type).some(
    (each) => isObjectType(each) || each.flags & others,
  );
}

/** Text that `JSON.parse` may make into the same data again. */
function mayBeJson(node: ts.Node): boolean {
  return ts.isCallExpression(node)
    ? node.expression.getText() === "JSON.stringify"
    : ts.isIdentifier(node);
}
