// The half of the search for schemas that follows values and declarations.
import { ts } from "ts-morph";
import { isInstalled, type ReadContext } from "../read-context.js";
import type { Reference, Scope } from "../types/scopes.js";
import { heritageOf } from "../types/type-origin.js";
import type { PartKey } from "./evaluate/protocol.js";
import { namedValues } from "./nearby-values.js";
import type { SchemaUse } from "./schema-uses.js";
import { exportOf, propertyType, sidesOf, type Side } from "./schema-values.js";
import { contextualParameter } from "./type-arguments.js";

/** What has been learnt on the way to a node. `keys` are still to be looked up in it. */
export interface Route extends Omit<SchemaUse, "schema"> {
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

export const NAMES_INPUT = /input|inferIn\b|encode/i;

type VisitType = (node: ts.Node, route: Route) => void;

export class ValueSearch {
  readonly found: SchemaUse[] = [];
  readonly #reading: ReadContext;
  readonly #visitType: VisitType;

  constructor(readContext: ReadContext, visitType: VisitType) {
    this.#reading = readContext;
    this.#visitType = visitType;
  }

  /** `createZodDto(S)`, or `PartialType(Dto)` of such a class. */
  visitMixin(call: ts.CallExpression, route: Route): void {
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
        this.add(isHeld ? owner : arg, type, route, isHeld ? ["schema"] : []);
      else if (ts.isCallExpression(arg))
        this.visitMixin(arg, { ...route, isCut: true });
      else if (declaration && ts.isClassDeclaration(declaration))
        for (const base of heritageOf(declaration))
          this.#visitType(base, { ...route, isCut: true });
    }
  }

  /** `typeof S`, `typeof S.infer`, `(typeof schemas)["order"]`, or any other value. */
  visitValue(name: ts.EntityName, route: Route): void {
    const { checker } = this.#reading;
    const type = ts.isImportTypeNode(name.parent)
      ? checker.getTypeFromTypeNode(name.parent)
      : checker.getTypeAtLocation(name);
    const members = route.inference ? route.keys.map(String) : [];
    const member = propertyType(checker, type, ...members);
    if (member && this.add(name, member, route, members)) return;
    if (ts.isQualifiedName(name)) {
      const { length } = this.found;
      this.visitValue(name.left, {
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
        this.visitDeclaration(declaration, {
          ...route,
          open: [...route.open, declaration],
        });
  }

  /** A variable, a parameter, a property or a function. */
  visitDeclaration(node: ts.Node, route: Route): void {
    const { type, initializer } = node as ts.VariableDeclaration;
    const { wants, keys } = route;
    const next = { ...route, wants: undefined };
    if (ts.isFunctionLike(node) && wants === "parameters") {
      const parameter = node.parameters[Number(keys[0] ?? NaN)];
      for (const each of parameter ? [parameter] : node.parameters)
        this.visitDeclaration(each, {
          ...next,
          keys: keys.slice(1),
          isNested: !parameter,
        });
    } else if (type)
      this.#visitType(type, ts.isFunctionLike(node) ? next : route);
    else if (initializer && ts.isFunctionLike(initializer))
      this.visitDeclaration(initializer, route);
    else if (ts.isParameter(node) && !initializer) {
      const source = contextualParameter(this.#reading.checker, node);
      if (source && !route.open.includes(source))
        this.visitDeclaration(source, {
          ...route,
          open: [...route.open, source],
        });
    } else if (!route.inference && !isInstalled(node.getSourceFile()))
      this.scan(initializer ?? (node as ts.FunctionDeclaration).body, next);
  }

  /** Guesses at the schemas that some code names. */
  scan(root: ts.Node | undefined, outer: Route): void {
    const { checker } = this.#reading;
    const route = { ...outer, scope: undefined, isGuess: true, isCut: true };
    const isSchema = (node: ts.Node) =>
      !!sidesOf(checker, checker.getTypeAtLocation(node));
    for (const node of root ? namedValues(this.#reading, root, isSchema) : [])
      if (ts.isTypeNode(node)) this.#visitType(node, route);
      else this.add(node, checker.getTypeAtLocation(node), route);
  }

  /** False if the value is no schema. */
  add(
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
