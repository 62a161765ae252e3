import { searchOver } from "../../check/findability.js";
import type { ProjectFlags } from "../../config.js";
import { hasErrors } from "../../model/diagnostic.js";
import { inspect } from "../inspect.js";

/** Prints the tools that a model would find, best first. */
export async function search(
  words: string[],
  { limit, ...flags }: ProjectFlags & { limit?: number },
): Promise<number> {
  const { tools, diagnostics } = await inspect(flags);
  if (hasErrors(diagnostics)) return 1;
  const found = searchOver(tools)(words.join(" "), limit);
  const width = Math.max(...found.map(({ name }) => name.length));
  for (const { name, description = "" } of found)
    console.log(
      `${name.padEnd(width)}  ${description.split("\n")[0]}`.trimEnd(),
    );
  if (found.length === 0) console.error("No tool has any of those words.");
  return 0;
}
