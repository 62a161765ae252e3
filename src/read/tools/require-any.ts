import { parseSets } from "../../model/require-any.js";
import type { ObjectShape } from "../../model/shape.js";
import { suggest } from "../../support/spelling.js";

/** The arguments with the rule of a `@requireAny` tag, or what is wrong with the tag. */
export function withRequireAny(
  shape: ObjectShape,
  text: string,
): ObjectShape | { message: string; fix: string } {
  const sets = parseSets(text);
  if (!sets || shape.requireAny)
    return {
      message: sets
        ? "A tool can have only one @requireAny."
        : "@requireAny needs the names of arguments.",
      fix: 'Write "@requireAny zip, street + city" for a zip, or both a street and a city.',
    };
  const names = shape.properties.map(({ name }) => name);
  const unknown = sets.flat().find((name) => !names.includes(name));
  return unknown === undefined
    ? { ...shape, requireAny: sets }
    : {
        message: `@requireAny names ${unknown}, which is no argument of this tool.`,
        fix: suggest(unknown, names),
      };
}
