// Where a word stands in a comment, judged by the text before it.
import { opensDoc } from "./doc-comment.js";

export function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset) + 1, offset);
}

export function opensLine(before: string): boolean {
  return /(^|\/\/+|\/\*\S?\**|^\s*\*)\s*$/.test(before);
}

/** Whether a word opens its line or follows a finished sentence. */
export function standsAsTag(before: string): boolean {
  return opensLine(before) || /[.!?]\s+$/.test(before);
}

/** A doc comment that is itself behind `//`. */
export function isCommentedOut(before: string): boolean {
  return /\/\/\s*(\/\*\*|\*)/.test(before);
}

export function isInDoc(text: string, offset: number): boolean {
  const start = text.lastIndexOf("/*", offset);
  return (
    start >= 0 && opensDoc(text, start) && text.indexOf("*/", start) > offset
  );
}
