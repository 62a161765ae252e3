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
  obstacle: string | undefined;
  /** How the schema departs from the natural one. */
  changes: Change[];
  /** It has no key and no tuple that some dialect would write in another way. */
  isPortable: boolean;
}
