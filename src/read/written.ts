import { ts } from "ts-morph";
import { combineNotes, type NoteReader, type Notes } from "./notes.js";
import {
  builtinName,
  isInstalled,
  isUnresolved,
  type Reading,
} from "./reading.js";

// The checker says what a type is, but forgets how it was written: aliases of
// primitives, and the order of a union. So the source is followed alongside.

/** What the type parameters in a piece of source stand for. */
export interface Scope {
  id: number;
  bindings: ReadonlyMap<ts.Node, Site>;
}

/** A place in the source where a type is written. */
export interface Site {
  node: ts.Node;
  scope: Scope | undefined;
}

/** Where a chain of references ends, and what was said along the way. */
export interface Written extends Site {
  /** Where the chain began. */
  start: ts.Node;
  name: string | undefined;
  notes: Notes | undefined;
  /** The interface or class that `node` refers to. */
  symbol: ts.Symbol | undefined;
  /** A reference on the way that leads nowhere. */
  unresolved: ts.Node | undefined;
}

export interface Ancestry extends Pick<Written, "scope" | "unresolved"> {
  context: boolean;
  /** The `Record` or mapped type that undeclared keys come from. */
  record: Written | undefined;
}

/** Library types that keep all that is said of their first argument. */
const TRANSPARENT = new Set(
  "Awaited Exclude Extract NoInfer NonNullable Omit Partial Pick Promise PromiseLike Readonly Required".split(
    " ",
  ),
);

type Reference =
  ts.TypeReferenceNode | ts.ExpressionWithTypeArguments | ts.ImportTypeNode;

export class SourceFollower {
  readonly #reading: Reading;
  readonly #notes: NoteReader;
  readonly #scopes = new Map<string, Scope>();
  readonly #ids = new Map<ts.Node, number>();

  constructor(reading: Reading, notes: NoteReader) {
    this.#reading = reading;
    this.#notes = notes;
  }

  /** A key that is equal for equal sites. */
  keyOf({ node, scope }: Site): string {
    if (!this.#ids.has(node)) this.#ids.set(node, this.#ids.size);
    return `${this.#ids.get(node)}/${scope?.id ?? ""}`;
  }

  follow({ node, scope }: Site): Written {
    const at: Written = {
      node,
      scope,
      start: node,
      name: undefined,
      notes: undefined,
      symbol: undefined,
      unresolved: undefined,
    };
    // The bound only guards against aliases that refer to themselves.
    for (let steps = 0; steps < 100 && this.#step(at); steps++);
    return at;
  }

  #step(at: Written): boolean {
    const { node } = at;
    if (
      ts.isParenthesizedTypeNode(node) ||
      ts.isNamedTupleMember(node) ||
      ts.isOptionalTypeNode(node) ||
      ts.isRestTypeNode(node) ||
      (ts.isTypeOperatorNode(node) &&
        node.operator === ts.SyntaxKind.ReadonlyKeyword)
    )
      at.node = node.type;
    else if (ts.isIndexedAccessTypeNode(node))
      return this.#stepIntoProperty(at, node);
    else if (isReference(node)) return this.#stepThroughName(at, node);
    else return false;
    return true;
  }

  #stepThroughName(at: Written, node: Reference): boolean {
    const symbol = this.#target(node);
    const declarations = symbol?.declarations ?? [];
    if (!symbol || declarations.length === 0) {
      at.unresolved = node;
      return false;
    }
    const bound = at.scope?.bindings.get(declarations[0]!);
    if (bound) return !!Object.assign(at, bound);

    const builtin = builtinName(symbol);
    if (builtin) {
      const inner = TRANSPARENT.has(builtin) && node.typeArguments?.[0];
      if (!inner) return false;
      at.node = inner;
      // The inner type's name would not be true of what is made of it.
      if (!/^(Awaited|Promise|Readonly|NoInfer)/.test(builtin)) at.name ??= "";
      return true;
    }
    if (symbol.flags & ts.SymbolFlags.TypeParameter) return false;
    const types = declarations.filter(declaresType);
    for (const declaration of types) {
      const notes = this.#notes.of(declaration);
      if (isUtility(declaration))
        at.notes = combineNotes(
          at.notes,
          notes && { ...notes, description: undefined },
        );
      else {
        at.notes = combineNotes(at.notes, notes);
        at.name ??= (declaration as ts.InterfaceDeclaration).name?.text;
      }
    }
    const alias = types.find(ts.isTypeAliasDeclaration);
    // What a context type holds is never read, so it need not even be loaded.
    if (at.notes?.context) return false;
    at.scope = this.#bind(types, node, at.scope);
    if (alias) at.node = alias.type;
    else at.symbol = symbol;
    return !!alias;
  }

  #stepIntoProperty(at: Written, node: ts.IndexedAccessTypeNode): boolean {
    const { checker } = this.#reading;
    const owner = this.follow({ node: node.objectType, scope: at.scope });
    at.unresolved = owner.unresolved;
    if (owner.notes?.context) at.notes = { ...at.notes, context: true };
    if (node.indexType.kind === ts.SyntaxKind.NumberKeyword) {
      const item = argumentOf(owner, 0);
      return !!item && !!Object.assign(at, item);
    }
    const key = checker.getTypeFromTypeNode(node.indexType);
    if (!key.isStringLiteral()) return false;
    const declaration = checker
      .getTypeFromTypeNode(node.objectType)
      .getProperty(key.value)?.declarations?.[0];
    if (!declaration) return false;
    at.notes = combineNotes(at.notes, this.#notes.of(declaration));
    return !!Object.assign(at, siteOf(declaration, this.ancestry(owner).scope));
  }

  /**
   * Looks through what an object type extends, intersects or maps, for the
   * scope of its properties and for what it inherits.
   */
  ancestry(written: Written): Ancestry {
    const bindings = new Map<ts.Node, Site>();
    const seen = new Set<ts.Node>();
    let [unresolved, context] = [written.unresolved, false];
    let record: Written | undefined;
    const visit = (at: Written): void => {
      unresolved ??= at.unresolved;
      context ||= !!at.notes?.context;
      if (seen.has(at.node) || context) return;
      seen.add(at.node);
      if (ts.isMappedTypeNode(at.node) || argumentOf(at, 1)) record ??= at;
      for (const [parameter, site] of at.scope?.bindings ?? [])
        if (!bindings.has(parameter)) bindings.set(parameter, site);
      for (const node of this.#basesOf(at))
        visit(this.follow({ node, scope: at.scope }));
    };
    visit(written);
    return { scope: this.#intern(bindings), unresolved, context, record };
  }

  #basesOf({ node, symbol }: Written): readonly ts.Node[] {
    if (ts.isIntersectionTypeNode(node) || ts.isUnionTypeNode(node))
      return node.types;
    const keys = ts.isMappedTypeNode(node) && node.typeParameter.constraint;
    if (keys && ts.isTypeOperatorNode(keys)) return [keys.type];
    return (symbol?.declarations ?? []).flatMap((declaration) =>
      ((declaration as ts.InterfaceDeclaration).heritageClauses ?? [])
        .filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
        .flatMap(({ types }) => types),
    );
  }

  /** Whether a type is an alias marked `@hidden`, or a union or list of one. */
  isHidden(written: Written, depth = 0): boolean {
    if (written.notes?.hidden) return true;
    const { node, scope } = written;
    const parts = ts.isUnionTypeNode(node)
      ? node.types
      : ts.isArrayTypeNode(node)
        ? [node.elementType]
        : [];
    return (
      depth < 2 &&
      parts.some((part) =>
        this.isHidden(this.follow({ node: part, scope }), depth + 1),
      )
    );
  }

  /** A reference that leads nowhere, inside a type that hides the fact. */
  unresolvedIn(node: ts.Node): ts.Node | undefined {
    if (
      !ts.isTypeNode(node) ||
      ts.isTypeLiteralNode(node) ||
      ts.isFunctionTypeNode(node)
    )
      return undefined;
    const inner = ts.forEachChild(node, (child) => this.unresolvedIn(child));
    if (inner || !(isReference(node) || ts.isTypeQueryNode(node))) return inner;
    return isUnresolved(this.#reading.checker.getTypeFromTypeNode(node))
      ? node
      : undefined;
  }

  #target(node: Reference): ts.Symbol | undefined {
    const name = ts.isTypeReferenceNode(node)
      ? node.typeName
      : ts.isImportTypeNode(node)
        ? (node.qualifier ?? node)
        : node.expression;
    const isCall = ts.isCallExpression(name);
    return isCall
      ? this.#reading.checker.getTypeAtLocation(node).getSymbol()
      : this.#reading.symbolOf(name);
  }

  #bind(
    declarations: ts.Declaration[],
    node: Reference,
    scope: Scope | undefined,
  ): Scope | undefined {
    const bindings = new Map<ts.Node, Site>();
    for (const declaration of declarations)
      (declaration as ts.InterfaceDeclaration).typeParameters?.forEach(
        (parameter, i) => {
          const argument = node.typeArguments?.[i] ?? parameter.default;
          const site =
            argument && this.#worthBinding({ node: argument, scope });
          if (site) bindings.set(parameter, site);
        },
      );
    return this.#intern(bindings);
  }

  /** Only an argument that says more than the checker knows is kept. */
  #worthBinding(site: Site): Site | undefined {
    const parameterOf = (node: ts.Node) =>
      isReference(node)
        ? site.scope?.bindings.get(
            this.#target(node)?.declarations?.[0] ?? node,
          )
        : undefined;
    const saysMore = (node: ts.Node): boolean => {
      if (ts.isUnionTypeNode(node) || parameterOf(node)) return true;
      const target = isReference(node) ? this.#target(node) : undefined;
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

  #intern(bindings: Map<ts.Node, Site>): Scope | undefined {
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

function isReference(node: ts.Node): node is Reference {
  return (
    ts.isTypeReferenceNode(node) ||
    ts.isExpressionWithTypeArguments(node) ||
    ts.isImportTypeNode(node)
  );
}

function declaresType(node: ts.Declaration): boolean {
  return (
    ts.isTypeAliasDeclaration(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ts.isEnumDeclaration(node)
  );
}

/** A generic that computes types, whose words are of itself and not of a value. */
function isUtility(node: ts.Declaration): boolean {
  if (!ts.isTypeAliasDeclaration(node) || !node.typeParameters) return false;
  const { type } = node;
  return (
    isInstalled(node.getSourceFile()) ||
    ts.isMappedTypeNode(type) ||
    ts.isConditionalTypeNode(type)
  );
}

/** A declaration's annotation or, where its type is inferred, all of it. */
export function siteOf(declaration: ts.Node, scope: Scope | undefined): Site {
  return {
    node: (declaration as ts.PropertySignature).type ?? declaration,
    scope,
  };
}

/** Where the item of `T[]`, or an argument of a library type, is written. */
export function argumentOf(
  written: Written | undefined,
  index: number,
): Site | undefined {
  if (!written || written.symbol) return undefined;
  const { node, scope } = written;
  const argument = ts.isArrayTypeNode(node)
    ? node.elementType
    : isReference(node)
      ? node.typeArguments?.[index]
      : undefined;
  return argument && { node: argument, scope };
}
