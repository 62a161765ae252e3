// The checker forgets which schema a type was inferred from, so the source is
// searched for the schemas that it may come from. The checker then says which fit.
import { ts } from "ts-morph";
import {
  builtinName,
  isInstalled,
  membersOf,
  type ReadContext,
} from "../read-context.js";
import {
  isReference,
  targetOf,
  type Reference,
  type Scope,
  type TypeSite,
} from "../types/scopes.js";
import { heritageOf } from "../types/type-origin.js";
import type { SchemaUse } from "./schema-uses.js";
import { sidesOf } from "./schema-values.js";
import {
  argumentInDeclaration,
  bindArguments,
  parametersThatGive,
} from "./type-arguments.js";
import { NAMES_INPUT, ValueSearch, type Route } from "./value-search.js";

const MAX_DEPTH = 24;

export class SchemaSearch {
  readonly found: SchemaUse[];
  readonly #values: ValueSearch;
  readonly #reading: ReadContext;
  /** The tool's declaration, which says what a wrapper's type parameters stand for. */
  readonly #tool: ts.Node | undefined;

  constructor(
    readContext: ReadContext,
    { node, scope }: TypeSite,
    tool: ts.Node | undefined,
  ) {
    this.#reading = readContext;
    this.#tool = tool;
    this.#values = new ValueSearch(readContext, this.#visit.bind(this));
    this.found = this.#values.found;
    const route = {
      side: "output",
      keys: [],
      isCut: false,
      isNested: false,
      isGuess: false,
      open: [],
    } satisfies Partial<Route>;
    // A wrapper that parses for itself takes `unknown`.
    const isRaw =
      node.kind === ts.SyntaxKind.UnknownKeyword && ts.isParameter(node.parent);
    if (isRaw)
      this.#values.scan(this.#wrapperCall(node), {
        ...route,
        scope,
        side: "input",
      });
    else if (ts.isTypeNode(node)) this.#visit(node, { ...route, scope });
    else this.#values.visitDeclaration(node, { ...route, scope });
  }

  #visit(node: ts.Node | undefined, route: Route): void {
    if (!node || node.kind <= ts.SyntaxKind.LastToken) return;
    const [key, ...deeper] = route.keys;
    if (ts.isTypeQueryNode(node)) this.#values.visitValue(node.exprName, route);
    else if (ts.isImportTypeNode(node) && node.isTypeOf && node.qualifier)
      this.#values.visitValue(node.qualifier, route);
    else if (ts.isIndexedAccessTypeNode(node)) this.#visitIndexed(node, route);
    else if (isReference(node)) this.#visitReference(node, route);
    else if (ts.isArrayTypeNode(node)) this.#visitItem(node.elementType, route);
    else if (ts.isTupleTypeNode(node)) {
      const element = node.elements[Number(key ?? NaN)];
      for (const each of element ? [element] : node.elements)
        this.#visitItem(each, route);
    } else if (ts.isTypeLiteralNode(node)) {
      for (const member of node.members)
        if (
          key !== undefined &&
          (!member.name || nameText(member.name) === key)
        )
          this.#values.visitDeclaration(member, { ...route, keys: deeper });
    } else if (ts.isFunctionTypeNode(node))
      this.#values.visitDeclaration(node, route);
    else if (ts.isMappedTypeNode(node))
      this.#visit(node.type, { ...route, isCut: true });
    else if (ts.isTemplateLiteralTypeNode(node))
      for (const { type } of node.templateSpans)
        this.#visit(type, { ...route, isNested: true });
    else if (ts.isConditionalTypeNode(node))
      for (const branch of [node.trueType, node.falseType])
        this.#visit(branch, route);
    else if (
      !ts.isTypeOperatorNode(node) ||
      node.operator !== ts.SyntaxKind.KeyOfKeyword
    )
      ts.forEachChild(node, (child) => this.#visit(child, route));
  }

  #visitItem(node: ts.Node, route: Route): void {
    const { keys } = route;
    this.#visit(
      node,
      keys.length > 0
        ? { ...route, keys: keys.slice(1) }
        : { ...route, isNested: true },
    );
  }

  #visitIndexed(
    { objectType, indexType }: ts.IndexedAccessTypeNode,
    route: Route,
  ): void {
    const { checker } = this.#reading;
    const index = checker.getTypeFromTypeNode(
      this.#bound(indexType, route.scope),
    );
    for (const member of membersOf(index)) {
      // The `T[K]` of a mapped type stands for all of `T`.
      const keys = member.isLiteral()
        ? [String(member.value)]
        : member.flags & ts.TypeFlags.Number
          ? [null]
          : [];
      this.#visit(objectType, { ...route, keys: [...keys, ...route.keys] });
    }
  }

  #bound(node: ts.TypeNode, scope: Scope | undefined): ts.TypeNode {
    const declaration =
      isReference(node) && targetOf(this.#reading, node)?.declarations?.[0];
    const site = declaration && scope?.bindings.get(declaration);
    return site ? this.#bound(site.node as ts.TypeNode, site.scope) : node;
  }

  #visitReference(node: Reference, route: Route): void {
    if (
      ts.isExpressionWithTypeArguments(node) &&
      ts.isCallExpression(node.expression)
    )
      return this.#values.visitMixin(node.expression, route);
    const symbol = targetOf(this.#reading, node);
    const [first] = symbol?.declarations ?? [];
    if (!symbol || !first) return;
    if (ts.isTypeParameterDeclaration(first))
      return this.#visitParameter(first, route);
    const args = node.typeArguments ?? [];
    const builtin = builtinName(symbol);
    if (builtin) return this.#visitBuiltin(builtin, args, route);

    const { checker } = this.#reading;
    const isGeneric = (arg: ts.TypeNode) =>
      checker.getTypeFromTypeNode(arg).isTypeParameter();
    const schema = args.find((arg) => {
      const type = checker.getTypeFromTypeNode(this.#bound(arg, route.scope));
      return membersOf(checker.getBaseConstraintOfType(type) ?? type).some(
        (member) => sidesOf(checker, member),
      );
    });
    // A package's `infer<typeof S>` is not opened, since the checker has the result.
    if (schema && isInstalled(first.getSourceFile())) {
      const side = NAMES_INPUT.test(symbol.name) ? "input" : "output";
      const inner: Route = {
        ...route,
        side,
        inference: node,
        inferredKeys: route.keys,
        keys: [],
        wants: undefined,
      };
      const { length } = this.found;
      this.#visit(schema, inner);
      // A schema that only has a type, such as a factory's result, is found so as to be refused.
      if (this.found.length === length && !isGeneric(schema))
        this.#values.add(schema, checker.getTypeFromTypeNode(schema), inner);
      return;
    }
    for (const declaration of symbol.declarations!)
      if (route.open.length < MAX_DEPTH && !route.open.includes(node))
        this.#visitNamed(declaration, node, route);
  }

  #visitNamed(declaration: ts.Node, reference: Reference, outer: Route): void {
    const args = reference.typeArguments ?? [];
    const { members = [] } = declaration as Partial<ts.InterfaceDeclaration>;
    const route = {
      ...outer,
      scope: bindArguments(declaration, reference, outer.scope),
      open: [...outer.open, reference],
    };
    const isAlias = ts.isTypeAliasDeclaration(declaration);
    if (isAlias) this.#visit(declaration.type, route);
    else for (const base of heritageOf(declaration)) this.#visit(base, route);
    const [key, ...deeper] = route.keys;
    for (const member of key === undefined ? [] : members)
      if (member.name && nameText(member.name) === key)
        this.#values.visitDeclaration(member, { ...route, keys: deeper });
    if (
      key === undefined &&
      (!isAlias || ts.isTypeLiteralNode(declaration.type))
    )
      for (const arg of args) this.#visit(arg, { ...outer, isNested: true });
  }

  #visitParameter(parameter: ts.TypeParameterDeclaration, route: Route): void {
    const site = route.scope?.bindings.get(parameter);
    const { parent } = parameter;
    if (site) this.#visit(site.node, { ...route, scope: site.scope });
    else if (ts.isInferTypeNode(parent)) {
      // What `infer` picks out is somewhere in the type that is tested.
      const test = ts.findAncestor(parent, ts.isConditionalTypeNode);
      this.#visit(test?.checkType, route);
    } else if (
      !ts.isMappedTypeNode(parent) &&
      !route.open.includes(parameter)
    ) {
      const inner = { ...route, open: [...route.open, parameter] };
      const tool = this.#tool;
      const given =
        tool && argumentInDeclaration(this.#reading, tool, parameter);
      if (given)
        return this.#visit(given.node, { ...inner, scope: given.scope });
      this.#visit(parameter.constraint, inner);
      const code = this.#wrapperCall(parameter);
      if (!code) return;
      const { length } = this.found;
      for (const each of parametersThatGive(
        this.#reading.checker,
        code,
        parameter,
      ))
        this.#values.visitDeclaration(each, inner);
      // If the types allow, a wrapper that parses gets the input, so that nothing is transformed twice.
      const parses = /(parse|parseAsync|validate)\(/i.test(parent.getText());
      if (this.found.length === length)
        this.#values.scan(code, parses ? { ...inner, side: "input" } : inner);
    }
  }

  /** The code that makes the tool, if `part` of its signature is declared elsewhere. */
  #wrapperCall(part: ts.Node): ts.Node | undefined {
    const tool = this.#tool as
      (ts.Node & { initializer?: ts.Node; expression?: ts.Node }) | undefined;
    const isOwn = ts.findAncestor(part, (node) => node === tool);
    return isOwn ? undefined : (tool?.initializer ?? tool?.expression);
  }

  #visitBuiltin(
    name: string,
    [first, second]: readonly ts.TypeNode[],
    route: Route,
  ): void {
    if (name.endsWith("Parameters"))
      this.#visit(first, { ...route, wants: "parameters" });
    else if (name === "ReturnType")
      this.#visit(first, { ...route, wants: "result" });
    else if (/(Array|Set|Map|Record)$/.test(name)) {
      if (first) this.#visitItem(second ?? first, route);
    } else
      this.#visit(
        first,
        /^(Pick|Omit)$/.test(name) ? { ...route, isCut: true } : route,
      );
  }
}

function nameText(name: ts.PropertyName): string {
  return (name as ts.Identifier).text;
}
