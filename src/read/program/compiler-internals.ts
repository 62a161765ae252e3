// All that the reader uses of the compiler beyond its typings. Each has a test,
// which tells when a new ts-morph has changed it.
import { ts } from "ts-morph";
import type { Listing } from "../../support/tracked-fs.js";

/** The compiler's own glob matcher, which its typings leave out. */
export const { matchFiles } = ts as unknown as {
  matchFiles(
    folder: string,
    extensions: readonly string[],
    exclude: readonly string[] | undefined,
    include: readonly string[] | undefined,
    caseSensitive: boolean,
    currentFolder: string,
    depth: number | undefined,
    list: (folder: string) => Listing,
    realPath: (path: string) => string,
  ): string[];
};

/** Tells one checker's types apart, where a key must be text. */
export function typeId(type: ts.Type): number {
  return (type as ts.Type & { id: number }).id;
}

/** The `any` that the checker gives to what it could not resolve. */
export function isUnresolved(type: ts.Type): boolean {
  const { intrinsicName } = type as { intrinsicName?: string };
  return intrinsicName === "error" || intrinsicName === "unresolved";
}

/** Where an import was looked for in vain, such as in a package that was never built. */
export function failedLookups(
  resolution: ts.ResolvedModuleWithFailedLookupLocations,
): string[] {
  return (
    (resolution as { failedLookupLocations?: string[] })
      .failedLookupLocations ?? []
  );
}

/** The folder that `paths` start from: that of the tsconfig which has them. */
export function pathsBase(options: ts.CompilerOptions): string {
  return (options.baseUrl ?? options.pathsBasePath) as string;
}

/**
 * To name a module in a message, the checker first looks at every import of
 * the program, once. This has it do so now, when that is not taken for a need.
 */
export function settleSymlinks(program: ts.Program): void {
  (program as ts.Program & { getSymlinkCache(): unknown }).getSymlinkCache();
}

/** What the checker made a property from. */
export interface PropertyLinks {
  /** The properties that it copies or merges, as a spread does. */
  origins: ts.Symbol[];
  /** The members of the union or intersection that it belongs to. */
  holders: readonly ts.Type[];
  mappedType: ts.Type | undefined;
  /** The keys that a mapped type made it for, before any renaming. */
  keys: string[];
}

type Links = Partial<
  Record<
    "target" | "syntheticOrigin" | "leftSpread" | "rightSpread",
    ts.Symbol
  > &
    Record<"mappedType" | "keyType", ts.Type> & {
      containingType: ts.UnionOrIntersectionType;
    }
>;

/** `getRootSymbols` skips the steps between, and stops at most mapped types. */
export function linksOf(property: ts.Symbol): PropertyLinks {
  const { links = {} } = property as { links?: Links };
  const { target, syntheticOrigin, leftSpread, rightSpread, keyType } = links;
  const keys = keyType?.isUnion() ? keyType.types : [keyType];
  return {
    origins: [target, syntheticOrigin, leftSpread, rightSpread].filter(
      (each) => !!each,
    ),
    holders: links.containingType?.types ?? [],
    mappedType: links.mappedType,
    keys: keys.flatMap((key) => (key?.isStringLiteral() ? key.value : [])),
  };
}

interface Mapper {
  source?: ts.Type;
  target?: ts.Type;
  sources?: ts.Type[];
  targets?: ts.Type[];
  mapper1?: Mapper;
  mapper2?: Mapper;
}

/** What the type parameters around a mapped type stand for in one instance of it. */
export function inputsOfMappedType(type: ts.Type): ts.Type[] {
  const inputs = new Map<ts.Type, ts.Type | undefined>();
  const visit = (mapper: Mapper | undefined): void => {
    if (!mapper) return;
    const { source, target, sources = [source], targets = [target] } = mapper;
    // The nearest binding comes first: one member, where a union is distributed.
    sources.forEach((each, i) => {
      if (each && !inputs.has(each)) inputs.set(each, targets[i]);
    });
    visit(mapper.mapper1);
    visit(mapper.mapper2);
  };
  visit((type as { mapper?: Mapper }).mapper);
  return [...inputs.values()].filter((each) => !!each);
}

/** The `T` of a union of keys that was computed as `keyof T`. */
export function operandOfKeyof(type: ts.Type): ts.Type | undefined {
  const { origin } = type as { origin?: ts.Type };
  return origin?.isIndexType() ? origin.type : undefined;
}

/** A reference to a declared type, which the checker takes for one that was written beside it. */
export function referenceTo(name: ts.Identifier): ts.TypeReferenceNode {
  const reference = ts.factory.createTypeReferenceNode(name);
  return Object.assign(ts.setTextRange(reference, name), {
    parent: name.parent,
    flags: name.flags,
  });
}
