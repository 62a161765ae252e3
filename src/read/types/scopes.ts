import { ts } from "ts-morph";
import { builtinName, type ReadContext } from "../read-context.js";

/** What the type parameters in a piece of source stand for. */
export interface Scope {
  id: number;
  bindings: ReadonlyMap<ts.Node, TypeSite>;
}

/** A place in the source where a type is written. */
export interface TypeSite {
  node: ts.Node;
  scope: Scope | undefined;
}

export type Reference =
  ts.TypeReferenceNode | ts.ExpressionWithTypeArguments | ts.ImportTypeNode;

export function isReference(node: ts.Node): node is Reference {
  return (
    ts.isTypeReferenceNode(node) ||
    ts.isExpressionWithTypeArguments(node) ||
    ts.isImportTypeNode(node)
  );
}

export function targetOf(
  readContext: ReadContext,
  node: Reference,
): ts.Symbol | undefined {
  const name = ts.isTypeReferenceNode(node)
    ? node.typeName
    : ts.isImportTypeNode(node)
      ? (node.qualifier ?? node)
      : node.expression;
  const isCall = ts.isCallExpression(name);
  return isCall
    ? readContext.checker.getTypeAtLocation(node).getSymbol()
    : readContext.symbolOf(name);
}

/** Binds type parameters to where their arguments are written. Equal scopes are one object. */
export class Scopes {
  readonly #reading: ReadContext;
  readonly #scopes = new Map<string, Scope>();
  readonly #ids = new Map<ts.Node, number>();

  constructor(readContext: ReadContext) {
    this.#reading = readContext;
  }

  /** A key that is equal for equal sites. */
  keyOf({ node, scope }: TypeSite): string {
    if (!this.#ids.has(node)) this.#ids.set(node, this.#ids.size);
    return `${this.#ids.get(node)}/${scope?.id ?? ""}`;
  }

  bind(
    declarations: ts.Declaration[],
    node: Reference,
    scope: Scope | undefined,
  ): Scope | undefined {
    const bindings = new Map<ts.Node, TypeSite>();
    for (const declaration of declarations)
      (declaration as ts.InterfaceDeclaration).typeParameters?.forEach(
        (parameter, i) => {
          const argument = node.typeArguments?.[i] ?? parameter.default;
          const site =
            argument && this.#worthBinding({ node: argument, scope });
          if (site) bindings.set(parameter, site);
        },
      );
    return this.intern(bindings);
  }

  /** Only an argument that says more than the checker knows is kept. */
  #worthBinding(site: TypeSite): TypeSite | undefined {
    const parameterOf = (node: ts.Node) =>
      isReference(node)
        ? site.scope?.bindings.get(
            targetOf(this.#reading, node)?.declarations?.[0] ?? node,
          )
        : undefined;
    const saysMore = (node: ts.Node): boolean => {
      if (
        ts.isUnionTypeNode(node) ||
        ts.isTypeQueryNode(node) ||
        parameterOf(node)
      )
        return true;
      const target = isReference(node)
        ? targetOf(this.#reading, node)
        : undefined;
      const isUsers =
        target &&
        !builtinName(target) &&
        !(target.flags & ts.SymbolFlags.TypeParameter);
      return isUsers || !!ts.forEachChild(node, saysMore);
    };
    const isGeneric = (node: ts.Node): boolean =>
      !!parameterOf(node) || !!ts.forEachChild(node, isGeneric);
    const bound = parameterOf(site.node);
    if (bound || !saysMore(site.node)) return bound;
    return isGeneric(site.node) ? site : { node: site.node, scope: undefined };
  }

  intern(bindings: Map<ts.Node, TypeSite>): Scope | undefined {
    if (bindings.size === 0) return undefined;
    const key = Array.from(
      bindings,
      ([node, site]) =>
        `${this.keyOf({ node, scope: undefined })}=${this.keyOf(site)}`,
    ).join();
    if (!this.#scopes.has(key))
      this.#scopes.set(key, { id: this.#scopes.size, bindings });
    return this.#scopes.get(key);
  }
}
