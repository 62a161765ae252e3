// A schema that shares its file with a tool must stay out of `parse.ts`, which
// browsers load. The modules that load the tools anyway hand such schemas over.
import { Unfinished } from "./schema-libraries.js";

let findServerSchemas: (() => Record<string, unknown>) | undefined;

/** Gives back `user`, so that a bundler keeps this call exactly when that is used. */
export function withServerSchemas<T>(
  find: () => Record<string, unknown>,
  user: T,
): T {
  findServerSchemas = find;
  return user;
}

export function serverSchema(name: string): never {
  if (findServerSchemas) return findServerSchemas()[name] as never;
  throw new Unfinished(
    `The schema ${name} is in a file with a tool, which parse.ts does not load. Move it to a file of its own, or import the parser from index.ts.`,
  );
}
