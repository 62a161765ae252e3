import { listConstraints, type Constraints } from "../../model/constraints.js";
import { descriptionLines } from "../../model/descriptions.js";
import type { Json } from "../../model/json.js";
import type { Shape } from "../../model/shape.js";
import { joinText } from "../../model/wording.js";

const LINE_BREAK = /\r\n|[\r\n\u2028\u2029]/;

/** What goes inside a doc comment, without its margin. Empty if there is nothing to say. */
function commentText(
  description: string | undefined,
  tags: readonly string[],
): string {
  return [...(description ? proseLines(description) : []), ...tags]
    .join("\n")
    .replaceAll("*/", "*\\/");
}

/** A doc comment with its line break, in the form that the declarations' comments have. */
export function docComment(
  description: string | undefined,
  tags: readonly string[],
): string {
  const text = commentText(description, tags);
  const lines = text.split("\n").map((line) => ` * ${line}`.trimEnd());
  return text && `/**\n${lines.join("\n")}\n */\n`;
}

/** The text of the comment for shapes that are declared together, after a property's own words. */
export function commentOn(
  shapes: Shape[],
  description?: string,
  tags: string[] = [],
): string {
  const words = shapes.flatMap(descriptionLines);
  return commentText(joinText(description, ...words), [
    ...shapes.flatMap(({ constraints }) => constraintTags(constraints)),
    ...tags,
  ]);
}

function proseLines(text: string): string[] {
  const lines = escapeTags(text).split(LINE_BREAK);
  // An open code fence would swallow the tags below it.
  const fences = lines.filter((line) => /^\s*```[^`]*$/.test(line));
  return fences.length % 2 ? [...lines, "```"] : lines;
}

/** Keeps `@word` as text. An address such as `a@example.com` is text already. */
function escapeTags(text: string): string {
  return text.replace(/(?<=^|[\s{\\])@/g, "\\@");
}

/** A tag whose words stay on its line. */
export function textTag(name: string, text: string): string {
  return `@${name} ${escapeTags(text).split(LINE_BREAK).join(" ")}`.trimEnd();
}

/** JSON's own escapes hide whatever a comment would act on. */
export function jsonTag(name: string, value: Json): string {
  const text = JSON.stringify(value).replace(
    /(?<=[\s\\])@|(?<=\*)\/|[\u2028\u2029]/g,
    unicodeEscape,
  );
  return `@${name} ${text}`;
}

function constraintTags(constraints: Constraints | undefined): string[] {
  return listConstraints(constraints).map(([name, bound]) => {
    if (bound === true) return `@${name}`;
    return `@${name} ${name === "pattern" ? patternText(String(bound)) : bound}`;
  });
}

/** The same expression, in a form that survives as one trimmed line. */
function patternText(source: string): string {
  return source
    .replace(/^\s|\s$|[^\S ]|(?<=\s)@/g, unicodeEscape)
    .replace(/^\//, "\\/");
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
