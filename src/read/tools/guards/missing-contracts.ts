// A base class or an interface that cannot be found may hold guards.
import { isBuiltin } from "node:module";
import { ts } from "ts-morph";
import { isInstalled, type ReadContext } from "../../read-context.js";
import { IMPORT_FIX } from "../../types/problem.js";
import { targetOf, type Reference } from "../../types/scopes.js";

/** What a type around a tool refers to. Stops the build if its module is missing. */
export function contractAt(
  context: ReadContext,
  reference: Reference,
): ts.Symbol | undefined {
  const target = targetOf(context, reference);
  if (target?.declarations?.length || isInstalled(reference.getSourceFile()))
    return target;
  const name = reference.getFirstToken()!;
  const specifier = ts.findAncestor(
    context.symbolAt(name)?.declarations?.[0],
    ts.isImportDeclaration,
  )?.moduleSpecifier as ts.StringLiteral | undefined;
  if (!specifier || isBuiltin(specifier.text)) return target;
  const module = context.symbolAt(specifier);
  const file = module?.valueDeclaration;
  // One of the project's own files may only pass on what a missing module has.
  const isBarrel = file && ts.isSourceFile(file) && !isInstalled(file);
  const what = isBarrel ? "its export from " : "";
  if (!module || isBarrel)
    context.error(
      context.positionOf(reference),
      `A tool would take its guards from \`${name.getText()}\`, but ${what}"${specifier.text}" does not resolve. Tags such as @approval and @context would be lost.`,
      IMPORT_FIX,
    );
  return target;
}
