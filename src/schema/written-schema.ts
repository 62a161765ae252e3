import type { JsonObject } from "../model/json.js";
import { quotePath } from "../model/wording.js";

export interface Change {
  path: string[];
  /** Completes a sentence whose subject is the path. */
  words: string;
}

export function sentenceOf({ path, words }: Change): string {
  const subject = path.length > 0 ? quotePath(path) : "the arguments object";
  return `${subject} ${words}`;
}

export interface WrittenSchema {
  schema: JsonObject;
  /** Why the dialect cannot hold the shape, in which case `schema` is no use. */
  obstacle: Change | undefined;
  /** How the schema departs from the natural one. */
  changes: Change[];
  /** It has no key, tuple, pattern or bound that some dialect would write in another way. */
  isPortable: boolean;
}

export function emptyResult(): WrittenSchema {
  return { schema: {}, obstacle: undefined, changes: [], isPortable: true };
}

/** Adds what was found in a part of the schema, which stands at `path`. */
export function include(
  whole: WrittenSchema,
  part: WrittenSchema,
  path: string[],
): void {
  whole.isPortable &&= part.isPortable;
  if (part.obstacle) whole.obstacle ??= under(path, part.obstacle);
  for (const change of part.changes) whole.changes.push(under(path, change));
}

function under(path: string[], change: Change): Change {
  return { path: path.concat(change.path), words: change.words };
}
