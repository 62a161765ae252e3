import { ts } from "ts-morph";
import { isLibrary, membersOf, type ReadContext } from "../../read-context.js";
import { isReference, targetOf } from "../../types/scopes.js";
import { heritageOf } from "../../types/type-origin.js";
import type { SignatureParameter } from "../signature-parameters.js";
import {
  assignmentsTo,
  branchesOf,
  isOverload,
  namesFunction,
  operandOf,
  ownerOf,
  returnsOf,
  unwrap,
  valueOf,
} from "../syntax.js";
import { overriddenBy } from "./contracts.js";
import { Holders } from "./holders.js";
import {
  borrowedRoute,
  boundRoute,
  directRoute,
  overloadRoute,
  wrapperRoute,
  type Route,
} from "./routes.js";

/** A declaration of the function that a tool is, implements or wraps. */
export interface Definition {
  node: ts.Node;
  route: Route;
}

/** Finds every declaration whose guards hold for one tool. */
export class Definitions {
  readonly found: Definition[] = [];
  readonly holders: Holders;
  readonly #context: ReadContext;
  readonly #checker: ts.TypeChecker;
  readonly #tool: ts.Node;
  readonly #parameters: SignatureParameter[];
  /** A function may be reached by several routes, but never through itself. */
  readonly #routes = new Map<ts.Node, Route[]>();
  readonly #underWay = new Set<ts.Node>();

  constructor(
    context: ReadContext,
    tool: ts.Node,
    parameters: SignatureParameter[],
  ) {
    this.#context = context;
    this.#checker = context.checker;
    this.#tool = tool;
    this.#parameters = parameters;
    this.holders = new Holders(context);
    const { name } = tool as ts.NamedDeclaration;
    const overloads =
      name && ts.isFunctionLike(tool) && context.symbolAt(name)?.declarations;
    this.#declarations(
      overloads && overloads.includes(tool as ts.Declaration)
        ? overloads
        : [tool],
      directRoute(parameters),
    );
    for (const { declaration } of parameters)
      if (ts.isParameter(declaration) && !this.#routes.has(declaration.parent))
        this.#declaration(
          declaration.parent,
          borrowedRoute(parameters, declaration.parent),
        );
  }

  #once(node: ts.Node, route: Route, visit: () => void): void {
    const routes = this.#routes.get(node) ?? [];
    if (routes.includes(route) || this.#underWay.has(node)) return;
    this.#routes.set(node, [...routes, route]);
    this.#underWay.add(node);
    visit();
    this.#underWay.delete(node);
  }

  #symbol(symbol: ts.Symbol | undefined, route: Route): void {
    const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
    const target = isAlias ? this.#checker.getAliasedSymbol(symbol) : symbol;
    this.#declarations(target?.declarations ?? [], route);
  }

  #declarations(nodes: readonly ts.Node[], route: Route): void {
    const overloads = nodes.filter(isOverload);
    for (const node of nodes) {
      const isSibling =
        overloads.length > 1 && isOverload(node) && node !== this.#tool;
      this.#declaration(
        node,
        route,
        isSibling ? overloadRoute(this.#parameters, node) : route,
      );
    }
  }

  /** `own` is the route to the declaration itself, where that is one overload of several. */
  #declaration(node: ts.Node, route: Route, own = route): void {
    if (ts.isSourceFile(node) || isLibrary(node.getSourceFile())) return;
    this.#once(node, route, () => {
      this.found.push({ node, route: own });
      this.holders.addAround(node);
      const { symbols, types } = overriddenBy(this.#checker, node);
      for (const symbol of symbols) this.#symbol(symbol, route);
      for (const type of types) this.#type(type, route);
      if (ts.isFunctionLike(node) && !ts.isGetAccessor(node)) {
        // The comment of `const f = () => …` stands on the const.
        const owner = ownerOf(node);
        if (namesFunction(owner)) this.#declaration(owner, route);
      } else this.#contents(node, route);
    });
  }

  #contents(node: ts.Node, route: Route): void {
    const { type } = node as ts.VariableDeclaration;
    if (type) this.#typeNode(type, route);
    if (ts.isInterfaceDeclaration(node))
      for (const base of heritageOf(node)) this.#typeNode(base, route);
    if (ts.isShorthandPropertyAssignment(node))
      this.#symbol(
        this.#checker.getShorthandAssignmentValueSymbol(node),
        route,
      );
    else if (ts.isBindingElement(node))
      this.#member(
        valueOf(node.parent.parent) ?? node.parent,
        (node.propertyName ?? node.name).getText(),
        route,
      );
    const values = ts.isGetAccessor(node)
      ? returnsOf(node)
      : [valueOf(node), ...assignmentsTo(node)];
    for (const value of values) if (value) this.#expression(value, route);
  }

  /** The checker forgets an alias of an alias, so names are followed as written too. */
  #typeNode(node: ts.Node, route: Route): void {
    if (isReference(node)) this.#symbol(targetOf(this.#context, node), route);
    else if (ts.isTypeQueryNode(node))
      this.#symbol(this.#context.symbolAt(node.exprName), route);
    else if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node))
      for (const member of node.types) this.#typeNode(member, route);
    this.#type(this.#checker.getTypeAtLocation(node), route);
  }

  #type(type: ts.Type | undefined, route: Route): void {
    for (const member of type ? membersOf(type) : []) {
      const signatures = member.getCallSignatures();
      if (signatures.length === 0) continue;
      this.#symbol(member.aliasSymbol, route);
      this.#symbol(member.getSymbol(), route);
      this.#declarations(
        signatures.flatMap(({ declaration }) => declaration ?? []),
        route,
      );
    }
  }

  #expression(node: ts.Node, route: Route): void {
    const operand = operandOf(node);
    if (operand) {
      const { type } = node as ts.SatisfiesExpression;
      if (type) this.#typeNode(type, route);
      this.#expression(operand, route);
    } else if (ts.isFunctionLike(node)) this.#declaration(node, route);
    else if (ts.isIdentifier(node))
      this.#symbol(this.#context.symbolAt(node), route);
    else if (ts.isPropertyAccessExpression(node))
      this.#member(node.expression, node.name.text, route);
    else if (ts.isElementAccessExpression(node)) {
      const key = this.#checker.getTypeAtLocation(node.argumentExpression);
      for (const each of membersOf(key))
        if (each.isStringLiteral())
          this.#member(node.expression, each.value, route);
    } else if (ts.isCallExpression(node))
      this.#once(node, route, () => this.#call(node, route));
    else for (const branch of branchesOf(node)) this.#expression(branch, route);
    if (!ts.isFunctionLike(node))
      this.#type(this.#checker.getTypeAtLocation(node), route);
  }

  /** Looks at what the object was made from too, which its declared type may not tell. */
  #member(object: ts.Node, name: string, route: Route): void {
    const values = new Set([object]);
    for (const value of values) {
      const type = this.#checker.getNonNullableType(
        this.#checker.getTypeAtLocation(value),
      );
      this.holders.addType(type);
      for (const member of membersOf(type))
        this.#symbol(member.getProperty(name), route);
      values.add(unwrap(value));
      for (const declaration of this.#context.symbolOf(value)?.declarations ??
        []) {
        this.holders.add(declaration);
        values.add(valueOf(declaration) ?? value);
      }
    }
  }

  #call(call: ts.CallExpression, route: Route): void {
    const callee = unwrap(call.expression);
    if (
      ts.isPropertyAccessExpression(callee) &&
      callee.name.text === "bind" &&
      this.#isCallable(callee.expression)
    )
      return this.#expression(
        callee.expression,
        boundRoute(route, Math.max(call.arguments.length - 1, 0)),
      );
    const factory = this.#checker.getResolvedSignature(call)?.declaration;
    if (factory && !ts.isJSDocSignature(factory)) {
      this.holders.add(factory);
      if (factory.type) this.#typeNode(factory.type, route);
      for (const value of returnsOf(factory)) this.#expression(value, route);
    }
    // Any step of `builder.use(a).handler(f).build()` or `wrap(f)(options)` may take the function.
    const steps = new Set<ts.Node>([call]);
    for (const step of steps) {
      if (ts.isCallExpression(step))
        for (const argument of step.arguments)
          this.#argument(argument, call, route);
      if (ts.isCallExpression(step) || ts.isPropertyAccessExpression(step))
        steps.add(unwrap(step.expression));
      else if (ts.isIdentifier(step))
        for (const declaration of this.#context.symbolOf(step)?.declarations ??
          []) {
          this.holders.add(declaration);
          steps.add(unwrap(valueOf(declaration) ?? step));
        }
    }
  }

  /** A function that a wrapper is given: by itself, or in an object or a list. */
  #argument(argument: ts.Node, result: ts.CallExpression, from: Route): void {
    const parts = new Set([argument]);
    for (const part of parts) {
      const isMember = ts.isObjectLiteralElement(part);
      const value = unwrap((isMember && valueOf(part)) || part);
      if (ts.isObjectLiteralExpression(value))
        value.properties.forEach((each) => parts.add(each));
      else if (ts.isArrayLiteralExpression(value))
        value.elements.forEach((each) => parts.add(each));
      else if (ts.isSpreadElement(value) || ts.isSpreadAssignment(value))
        parts.add(value.expression);
      else if (this.#isCallable(value)) {
        const expected = isMember
          ? overriddenBy(this.#checker, part).types.find(
              (type) => type.getCallSignatures()[0],
            )
          : this.#checker.getContextualType(part as ts.Expression);
        const route = wrapperRoute(
          this.#checker,
          from,
          result,
          value,
          expected,
        );
        this.#type(expected, route);
        if (isMember) this.#declaration(part, route);
        else this.#expression(part, route);
      } else if (ts.isIdentifier(value)) {
        const declaration = this.#context.symbolOf(value)?.valueDeclaration;
        parts.add((declaration && valueOf(declaration)) ?? part);
      }
    }
  }

  #isCallable(node: ts.Node): boolean {
    return membersOf(this.#checker.getTypeAtLocation(node)).some(
      (type) => type.getCallSignatures().length > 0,
    );
  }
}
