import fs from "node:fs";
import { join } from "node:path";

const BLOCK = /^```(ts|js)(?: (\S+))?\n([^]*?)^```$/gm;

/**
 * Reads the Markdown files of a folder. Each `##` heading is a case: a `ts` block
 * with its source, more of them with a file name each, and a `js` block with
 * what is expected. So that all fit in one project, each case gets a folder of
 * its own, and its first tool without a name gets `name`, unless it expects `unnamed`.
 */
export function readCases(folder, prefix = "t") {
  const sections = fs.readdirSync(folder).flatMap((file) =>
    fs
      .readFileSync(join(folder, file), "utf8")
      .replaceAll("\r", "")
      .split(/^## /m)
      .slice(1)
      .map((section) => `${file.replace(/\.md$/, "")}: ${section}`),
  );
  return sections.map((section, i) => {
    const [title] = section.split("\n");
    const name = `${prefix}${i}`;
    const blocks = [...section.matchAll(BLOCK)];
    const last = blocks.pop();
    if (last?.[1] !== "js") throw new Error(`"${title}" expects nothing.`);
    const expected = new Function(`return ${last[3]}`)();
    const files = blocks.map(([, , file = "tools.ts", text]) => [
      `src/${name}/${file}`,
      expected.unnamed
        ? text
        : text.replace(/@tool(?=\n| @| \*\/(?!`))/, `@tool ${name}`),
    ]);
    return { title, name, files: Object.fromEntries(files), ...expected };
  });
}

export const filesOf = (cases) =>
  Object.assign({}, ...cases.map(({ files }) => files));
