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
  if (specifier && !isBuiltin(specifier.text) && !context.symbolAt(specifier))
    context.error(
      context.positionOf(reference),
      `A tool would take its guards from \`${name.getText()}\`, but "${specifier.text}" does not resolve. Tags such as @approval and @context would be lost.`,
      IMPORT_FIX,
    );
  return target;
}
