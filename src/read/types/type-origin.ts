import { ts } from "ts-morph";
import {
  combineAnnotations,
  type AnnotationReader,
  type ValueAnnotations,
} from "../comments/annotations.js";
import {
  builtinName,
  isInstalled,
  isUnresolved,
  type ReadContext,
} from "../read-context.js";
import {
  isReference,
  Scopes,
  targetOf,
  type Reference,
  type Scope,
  type TypeSite,
} from "./scopes.js";

// The checker says what a type is, but forgets how it was written: aliases of
// primitives, and the order of a union. So the source is followed alongside.

/** Where a chain of references ends, and what was said along the way. */
export interface TypeOrigin extends TypeSite {
  /** Where the chain began. */
  start: ts.Node;
  startScope: Scope | undefined;
  name: string | undefined;
  annotations: ValueAnnotations | undefined;
  /** The interface or class that `node` refers to. */
  symbol: ts.Symbol | undefined;
  /** A reference on the way that leads nowhere. */
  unresolved: ts.Node | undefined;
}

export interface Ancestry extends Pick<TypeOrigin, "scope" | "unresolved"> {
  context: boolean;
  /** The `Record` or mapped type that undeclared keys come from. */
  record: TypeOrigin | undefined;
}

/** Library types that keep all that is said of their first argument. */
const TRANSPARENT = new Set(
  "Awaited Exclude Extract NoInfer NonNullable Omit Partial Pick Promise PromiseLike Readonly Required".split(
    " ",
  ),
);

/** Only a generic that grows as it refers to itself goes this far without a cycle. */
const MAX_REFERENCES = 1000;

export class SourceFollower {
  readonly #reading: ReadContext;
  readonly #annotationReader: AnnotationReader;
  readonly scopes: Scopes;
  /** The places passed by the calls of `follow` that are under way. */
  readonly #trail: TypeSite[] = [];
  #isEndless = false;

  constructor(readContext: ReadContext, annotationReader: AnnotationReader) {
    this.#reading = readContext;
    this.#annotationReader = annotationReader;
    this.scopes = new Scopes(readContext);
  }

  follow({ node, scope }: TypeSite): TypeOrigin {
    const at: TypeOrigin = {
      node,
      scope,
      start: node,
      startScope: scope,
      name: undefined,
      annotations: undefined,
      symbol: undefined,
      unresolved: undefined,
    };
    const { length } = this.#trail;
    while (this.#enter(at) && this.#step(at));
    this.#trail.length = length;
    if (length === 0) this.#isEndless = false;
    return at;
  }

  /** A place that is on the trail already has nothing new to say. */
  #enter({ node, scope }: TypeSite): boolean {
    const trail = this.#trail;
    if (trail.length >= MAX_REFERENCES) {
      this.#isEndless = true;
      this.#reading.error(
        this.#reading.positionOf(trail[0]!.node),
        `This type leads through more than ${MAX_REFERENCES} references, so its tags cannot be read.`,
        "Refer to the type at the end of the chain.",
      );
    }
    if (
      this.#isEndless ||
      trail.some((site) => site.node === node && site.scope === scope)
    )
      return false;
    trail.push({ node, scope });
    return true;
  }

  #step(at: TypeOrigin): boolean {
    const { node } = at;
    if (
      node.kind <= ts.SyntaxKind.LastToken ||
      node.kind === ts.SyntaxKind.TypeLiteral
    )
      return false;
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
    else {
      for (const source of this.#computedFrom(node)) inheritGuards(at, source);
      return false;
    }
    return true;
  }

  /** The annotations of what `typeof session.id` or a template literal type is made from. */
  #computedFrom(node: ts.Node): (ValueAnnotations | undefined)[] {
    const annotationsAt = (part: ts.Node) =>
      this.follow(siteOf(part, undefined)).annotations;
    if (ts.isTemplateLiteralTypeNode(node))
      return node.templateSpans.map(annotationsAt);
    const sources: (ValueAnnotations | undefined)[] = [];
    for (
      let name = ts.isTypeQueryNode(node) && node.exprName;
      name;
      name = ts.isQualifiedName(name) && name.left
    ) {
      const declaration = this.#reading.symbolOf(name)?.valueDeclaration;
      if (declaration && !ts.isFunctionLike(declaration))
        sources.push(annotationsAt(declaration));
    }
    return sources;
  }

  #stepThroughName(at: TypeOrigin, node: Reference): boolean {
    const symbol = targetOf(this.#reading, node);
    const declarations = symbol?.declarations ?? [];
    if (!symbol || declarations.length === 0) {
      // A mixin such as `IntersectionType(A, B)` has a type, but no name for it.
      const isMixin =
        ts.isExpressionWithTypeArguments(node) &&
        ts.isCallExpression(node.expression);
      if (
        !isMixin ||
        isUnresolved(this.#reading.checker.getTypeAtLocation(node.expression))
      )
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
      const annotations = this.#annotationReader.of(declaration);
      if (isUtility(declaration))
        at.annotations = combineAnnotations(
          at.annotations,
          annotations && { ...annotations, description: undefined },
        );
      else {
        at.annotations = combineAnnotations(at.annotations, annotations);
        at.name ??= (declaration as ts.InterfaceDeclaration).name?.text;
      }
    }
    const alias = types.find(ts.isTypeAliasDeclaration);
    // No source says what a conditional type or a member gives, but guards hold for it.
    const [member, argument] = [
      symbol.valueDeclaration,
      node.typeArguments?.[0],
    ];
    if (alias && argument && ts.isConditionalTypeNode(alias.type))
      inheritGuards(
        at,
        this.follow({ node: argument, scope: at.scope }).annotations,
      );
    else if (member && ts.isEnumMember(member))
      inheritGuards(at, this.#annotationReader.of(member.parent));
    // What a context type holds is never read, so it need not even be loaded.
    if (at.annotations?.context) return false;
    at.scope = this.scopes.bind(types, node, at.scope);
    if (alias) at.node = alias.type;
    else at.symbol = symbol;
    return !!alias;
  }

  #stepIntoProperty(at: TypeOrigin, node: ts.IndexedAccessTypeNode): boolean {
    const { checker } = this.#reading;
    const owner = this.follow({ node: node.objectType, scope: at.scope });
    at.unresolved = owner.unresolved;
    const { context, scope } = this.ancestry(owner);
    inheritGuards(at, { context, hidden: owner.annotations?.hidden });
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
    at.annotations = combineAnnotations(
      at.annotations,
      this.#annotationReader.of(declaration),
    );
    return !!Object.assign(at, siteOf(declaration, scope));
  }

  /**
   * Looks through what an object type extends, intersects or maps, for the
   * scope of its properties and for what it inherits.
   */
  ancestry(origin: TypeOrigin): Ancestry {
    const standsAlone = origin.symbol
      ? isReference(origin.node) && this.#basesOf(origin).length === 0
      : ts.isTypeLiteralNode(origin.node);
    if (standsAlone)
      return {
        scope: origin.scope,
        unresolved: origin.unresolved,
        context: !!origin.annotations?.context,
        record: undefined,
      };
    const bindings = new Map<ts.Node, TypeSite>();
    const seen = new Set<ts.Node>();
    let [unresolved, context] = [origin.unresolved, false];
    let record: TypeOrigin | undefined;
    const visit = (at: TypeOrigin): void => {
      unresolved ??= at.unresolved;
      context ||= !!at.annotations?.context;
      if (seen.has(at.node) || context) return;
      seen.add(at.node);
      if (ts.isMappedTypeNode(at.node) || argumentOf(at, 1)) record ??= at;
      for (const [parameter, site] of at.scope?.bindings ?? [])
        if (!bindings.has(parameter)) bindings.set(parameter, site);
      for (const node of this.#basesOf(at))
        visit(this.follow({ node, scope: at.scope }));
    };
    visit(origin);
    return { scope: this.scopes.intern(bindings), unresolved, context, record };
  }

  #basesOf({ node, symbol }: TypeOrigin): readonly ts.Node[] {
    if (ts.isIntersectionTypeNode(node) || ts.isUnionTypeNode(node))
      return node.types;
    const keys = ts.isMappedTypeNode(node) && node.typeParameter.constraint;
    if (keys)
      return (ts.isUnionTypeNode(keys) ? keys.types : [keys]).flatMap((each) =>
        ts.isTypeOperatorNode(each) ? each.type : [],
      );
    return (symbol?.declarations ?? []).flatMap((declaration) =>
      heritageOf(declaration),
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
}

function inheritGuards(
  at: TypeOrigin,
  from: ValueAnnotations | undefined,
): void {
  if (from?.context) at.annotations = { ...at.annotations, context: true };
  if (from?.hidden) at.annotations = { ...at.annotations, hidden: true };
}

/** What an interface or a class extends and implements. */
export function heritageOf(declaration: ts.Node): ts.Node[] {
  const { heritageClauses } = declaration as ts.InterfaceDeclaration;
  return heritageClauses ? heritageClauses.flatMap(({ types }) => types) : [];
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
export function siteOf(
  declaration: ts.Node,
  scope: Scope | undefined,
): TypeSite {
  return {
    node: (declaration as ts.PropertySignature).type ?? declaration,
    scope,
  };
}

/** Where the item of `T[]`, or an argument of a library type, is written. */
export function argumentOf(
  origin: TypeOrigin | undefined,
  index: number,
): TypeSite | undefined {
  if (!origin || origin.symbol) return undefined;
  const { node, scope } = origin;
  const argument = ts.isArrayTypeNode(node)
    ? node.elementType
    : isReference(node)
      ? node.typeArguments?.[index]
      : undefined;
  return argument && { node: argument, scope };
}
