import { readFileSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import { replaceFile } from "../../support/replace-file.js";

export const indentOf = (path: string): string =>
  /^[ \t]+(?=")/m.exec(readFileSync(path, "utf8"))?.[0] ?? "  ";

/** Sets one value in a JSON file, which keeps its comments, indent and line ends. */
export function setInJsonFile(
  path: string,
  keys: (string | number)[],
  value: unknown,
): void {
  const original = readFileSync(path, "utf8");
  const mark = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = original.slice(mark.length);
  const indent = indentOf(path);
  const formattingOptions = {
    insertSpaces: indent[0] === " ",
    tabSize: indent.length,
  };
  const edits = modify(text, keys, value, { formattingOptions }).map(
    (edit) => ({ ...edit, content: joinShortLists(edit.content) }),
  );
  replaceFile(path, mark + applyEdits(text, edits));
}

/** Formatters keep a short list of strings on one line. */
function joinShortLists(json: string): string {
  return json.replace(
    /\[\s+((?:"[^"\n]*",?\s+)+)\]/g,
    (list, items: string) => {
      const line = `[${items
        .trim()
        .split(/\s*\n\s*/)
        .join(" ")}]`;
      return line.length <= 64 ? line : list;
    },
  );
}
