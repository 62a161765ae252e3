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
import type { PartKey } from "./evaluate/protocol.js";
import { namedValues } from "./nearby-values.js";
import type { SchemaUse } from "./schema-uses.js";
import { exportOf, propertyType, sidesOf, type Side } from "./schema-values.js";
import {
  argumentInDeclaration,
  bindArguments,
  contextualParameter,
  parametersThatGive,
} from "./type-arguments.js";

/** What has been learnt on the way to a node. `keys` are still to be looked up in it. */
interface Route extends Omit<SchemaUse, "schema"> {
  scope: Scope | undefined;
  /** The innermost type that has the node as an argument. */
  inference?: Reference;
  /** The keys to look up in what `inference` gives. `keys` then lead to the schema. */
  inferredKeys?: PartKey[];
  /** Which side of a function type is wanted. */
  wants?: "parameters" | "result";
  /** The declarations that are being searched. */
  open: ts.Node[];
}

const NAMES_INPUT = /input|inferIn\b|encode/i;
const MAX_DEPTH = 24;

export class SchemaSearch {
  readonly found: SchemaUse[] = [];
  readonly #reading: ReadContext;
  /** The tool's declaration, which says what a wrapper's type parameters stand for. */
  readonly #tool: ts.Node | undefined;

  constructor(
    reading: ReadContext,
    { node, scope }: TypeSite,
    tool: ts.Node | undefined,
  ) {
    this.#reading = reading;
    this.#tool = tool;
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
      this.#scan(this.#wrapperCall(node), { ...route, scope, side: "input" });
    else if (ts.isTypeNode(node)) this.#visit(node, { ...route, scope });
    else this.#visitDeclaration(node, { ...route, scope });
  }

  #visit(node: ts.Node | undefined, route: Route): void {
    if (!node || node.kind <= ts.SyntaxKind.LastToken) return;
    const [key, ...deeper] = route.keys;
    if (ts.isTypeQueryNode(node)) this.#visitValue(node.exprName, route);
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
          this.#visitDeclaration(member, { ...route, keys: deeper });
    } else if (ts.isFunctionTypeNode(node)) this.#visitDeclaration(node, route);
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
      return this.#visitMixin(node.expression, route);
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
        this.#add(schema, checker.getTypeFromTypeNode(schema), inner);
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
        this.#visitDeclaration(member, { ...route, keys: deeper });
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
        this.#visitDeclaration(each, inner);
      // If the types allow, a wrapper that parses gets the input, so that nothing is transformed twice.
      const parses = /(parse|parseAsync|validate)\(/i.test(parent.getText());
      if (this.found.length === length)
        this.#scan(code, parses ? { ...inner, side: "input" } : inner);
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

  /** `createZodDto(S)`, or `PartialType(Dto)` of such a class. */
  #visitMixin(call: ts.CallExpression, route: Route): void {
    const { checker } = this.#reading;
    for (const arg of call.arguments) {
      const type = checker.getTypeAtLocation(arg);
      const declaration = type.getSymbol()?.valueDeclaration;
      const owner = ts.findAncestor(call, ts.isClassDeclaration);
      // The class holds the schema too, for one that is not exported itself.
      const isHeld =
        owner &&
        !exportOf(this.#reading, arg) &&
        propertyType(checker, checker.getTypeAtLocation(call), "schema") ===
          type;
      if (sidesOf(checker, type))
        this.#add(isHeld ? owner : arg, type, route, isHeld ? ["schema"] : []);
      else if (ts.isCallExpression(arg))
        this.#visitMixin(arg, { ...route, isCut: true });
      else if (declaration && ts.isClassDeclaration(declaration))
        for (const base of heritageOf(declaration))
          this.#visit(base, { ...route, isCut: true });
    }
  }

  /** `typeof S`, `typeof S.infer`, `(typeof schemas)["order"]`, or any other value. */
  #visitValue(name: ts.EntityName, route: Route): void {
    const { checker } = this.#reading;
    const type = checker.getTypeAtLocation(name);
    const members = route.inference ? route.keys.map(String) : [];
    const member = propertyType(checker, type, ...members);
    if (member && this.#add(name, member, route, members)) return;
    if (ts.isQualifiedName(name)) {
      const { length } = this.found;
      this.#visitValue(name.left, {
        ...route,
        keys: [name.right.text, ...route.keys],
      });
      if (this.found.length > length) return;
    }
    for (const declaration of this.#reading.symbolOf(name)?.declarations ?? [])
      if (
        !route.open.includes(declaration) &&
        !ts.isTypeAliasDeclaration(declaration) &&
        // A package's member, such as an ORM's `$inferSelect`, is long to search and has no schema.
        !(
          ts.isClassElement(declaration) &&
          isInstalled(declaration.getSourceFile())
        )
      )
        this.#visitDeclaration(declaration, {
          ...route,
          open: [...route.open, declaration],
        });
  }

  /** A variable, a parameter, a property or a function. */
  #visitDeclaration(node: ts.Node, route: Route): void {
    const { type, initializer } = node as ts.VariableDeclaration;
    const { wants, keys } = route;
    const next = { ...route, wants: undefined };
    if (ts.isFunctionLike(node) && wants === "parameters") {
      const parameter = node.parameters[Number(keys[0] ?? NaN)];
      for (const each of parameter ? [parameter] : node.parameters)
        this.#visitDeclaration(each, {
          ...next,
          keys: keys.slice(1),
          isNested: !parameter,
        });
    } else if (type) this.#visit(type, ts.isFunctionLike(node) ? next : route);
    else if (initializer && ts.isFunctionLike(initializer))
      this.#visitDeclaration(initializer, route);
    else if (ts.isParameter(node) && !initializer) {
      const source = contextualParameter(this.#reading.checker, node);
      if (source && !route.open.includes(source))
        this.#visitDeclaration(source, {
          ...route,
          open: [...route.open, source],
        });
    } else if (!route.inference && !isInstalled(node.getSourceFile()))
      this.#scan(initializer ?? (node as ts.FunctionDeclaration).body, next);
  }

  /** Guesses at the schemas that some code names. */
  #scan(root: ts.Node | undefined, outer: Route): void {
    const { checker } = this.#reading;
    const route = { ...outer, scope: undefined, isGuess: true, isCut: true };
    const isSchema = (node: ts.Node) =>
      !!sidesOf(checker, checker.getTypeAtLocation(node));
    for (const node of root ? namedValues(this.#reading, root, isSchema) : [])
      if (ts.isTypeNode(node)) this.#visit(node, route);
      else this.#add(node, checker.getTypeAtLocation(node), route);
  }

  /** False if the value is no schema. */
  #add(
    node: ts.Node,
    type: ts.Type,
    route: Route,
    members: string[] = [],
  ): boolean {
    const { checker } = this.#reading;
    const { inference, isCut, isNested, isGuess } = route;
    const decodes = !!inference && /Decode/.test(inference.getText());
    const sides = sidesOf(
      checker,
      type,
      inference &&
        (() => {
          const output = checker.getTypeFromTypeNode(inference);
          return { input: decodes ? checker.getUnknownType() : output, output };
        }),
    );
    if (!sides) return false;
    let { side, inferredKeys: keys = route.keys } = route;
    // Outside `infer<…>`, keys first lead to the type, as in `typeof S.infer` or `S["_output"]`.
    if (
      !inference &&
      !isGuess &&
      !ts.isClassLike(node) &&
      ts.isTypeQueryNode(
        ts.findAncestor(node, (each) => !ts.isEntityName(each))!,
      )
    ) {
      const count =
        keys.findIndex((key) => !/^(_zod|~standard|~?types)$/.test(key ?? "")) +
        1;
      if (NAMES_INPUT.test(keys[count - 1] ?? "")) side = "input";
      keys = keys.slice(count);
    }
    const schema = { node, members, decodes, ...sides };
    const others: Side[] = isGuess
      ? [side === "input" ? "output" : "input"]
      : [];
    for (const each of [side, ...others])
      this.found.push({ schema, side: each, keys, isCut, isNested, isGuess });
    return true;
  }
}

function nameText(name: ts.PropertyName): string {
  return (name as ts.Identifier).text;
}
