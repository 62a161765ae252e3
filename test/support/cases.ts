import fs from "node:fs";
import { join } from "node:path";

const BLOCK = /^```(ts|js)(?: (\S+))?\n([^]*?)^```$/gm;

/**
 * Reads the Markdown files of a folder. Each `##` heading is a case: a `ts` block
 * with its source, more of them with a file name each, and a `js` block with
 * what is expected. So that all fit in one project, each case gets a folder of
 * its own, and its first tool without a name gets `name`.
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
    const files = {};
    let expected;
    for (const [, language, file = "tools.ts", text] of section.matchAll(BLOCK))
      if (language === "js") expected = new Function(`return ${text}`)();
      else
        files[`src/${name}/${file}`] = text.replace(
          /@tool(?=\n| @| \*\/(?!`))/,
          `@tool ${name}`,
        );
    if (!expected) throw new Error(`"${title}" expects nothing.`);
    return { title, name, files, ...expected };
  });
}

export const filesOf = (cases) =>
  Object.assign({}, ...cases.map(({ files }) => files));
