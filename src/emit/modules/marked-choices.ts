import { CHOICES_KEYWORD, extractChoices } from "../../model/choices.js";
import type { Json } from "../../model/json.js";
import { printData } from "../print/data.js";

/**
 * Prints a list of schemas without their `@choices` keyword. Where there was
 * one, `markChoices` is told the place, and `imports` names it.
 */
export function printMarked(
  marked: Json[],
  type: string,
  print: (list: Json[]) => string,
): { text: string; imports: string[] } {
  const text = print(marked);
  if (!text.includes(CHOICES_KEYWORD)) return { text, imports: [] };
  const { plain, places } = extractChoices(marked);
  return {
    text: `/* @__PURE__ */ markChoices<${type}>(${print(plain)}, ${printData(places)})`,
    imports: ["markChoices"],
  };
}
