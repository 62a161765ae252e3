import type { Options } from "prettier";
import type { Json } from "../../model/json.js";
import { HEADER, type Module, type Statement } from "./code.js";
import { printData } from "./data.js";
import type { Formatter } from "./prettier.js";
import { wrapStatement } from "./wrap.js";

/** ESLint and oxlint leave such a file alone. `eslint --fix` would delete an unused directive. */
const PREAMBLE = `// ${HEADER}
/* eslint-disable */
/* eslint max-lines: [2, 3] -- keeps the line above from being reported as unused */`;

/** Characters that take exactly one column, so that we can measure lines ourselves. */
const NOT_NARROW = /[^\n\t -~\u00a0-\u02ff\u0370-\u0482\u2010-\u2027\u20ac]/;

/** Laying out more statements would slow a large catalog, whose decoders nobody reads. */
const MAX_WRAPPED = 3000;
/** The same where Prettier does it, under other options than its defaults. */
const MAX_FORMATTED = 600;

/** A plugin may move code or drop unused imports, so it must see the whole file. */
const needsWholeFile = (options: Options): boolean =>
  !!(options.plugins || options.insertPragma);

const indentOf = ({ useTabs, tabWidth = 2 }: Options): string =>
  useTabs ? "\t" : " ".repeat(tabWidth);

function withLineEnds(text: string, { endOfLine }: Options): string {
  return endOfLine === "crlf" ? text.replaceAll("\n", "\r\n") : text;
}

/** The options under which a section of code is formatted, if they differ from the defaults. */
function sectionOptions(options: Options): Options | undefined {
  const { endOfLine: _, ...others } = options;
  return Object.keys(others).length > 0 && !needsWholeFile(options)
    ? others
    : undefined;
}

/** A module's text in the project's Prettier style. */
export async function styleModule(
  { sections }: Module,
  path: string,
  options: Options,
  formatter: Formatter,
): Promise<string> {
  const own = sectionOptions(options);
  const filled = sections.filter(
    (each) => "code" in each || each.bulk.length > 0,
  );
  const parts = filled.map(async (section) => {
    let code: string;
    if ("code" in section) code = section.code;
    else if (
      !section.wrap ||
      section.bulk.length > (own ? MAX_FORMATTED : MAX_WRAPPED)
    )
      return styleBulk(section.bulk, options);
    else if (!own && !needsWholeFile(options))
      return section.bulk.map(wrapOrHide).join("\n\n");
    else code = section.bulk.map(({ text }) => text).join("\n\n");
    return own ? (await formatter.format(code, own, path)).trimEnd() : code;
  });
  const text = `${PREAMBLE}\n\n${(await Promise.all(parts)).join("\n\n")}\n`;
  return needsWholeFile(options)
    ? formatter.format(text, options, path)
    : withLineEnds(text, options);
}

const wrapOrHide = ({ text }: Statement): string =>
  wrapStatement(text) ?? `// prettier-ignore\n${text}`;

function styleBulk(statements: Statement[], options: Options): string {
  let text = statements
    .map(
      ({ comment, text: code }) =>
        `${comment ? `/** ${comment} */\n` : ""}// prettier-ignore\n${code}`,
    )
    .join("\n\n");
  // Sound because a string never spans or ends a line, and no line starts with a bracket that could join the last.
  const indent = indentOf(options);
  if (indent !== "  ")
    text = text.replace(/^(?: {2})+/gm, (spaces) =>
      indent.repeat(spaces.length / 2),
    );
  if (options.semi === false) text = text.replace(/;$/gm, "");
  if (options.singleQuote)
    text = text.replace(
      /parse\('.*|"((?:[^"\\\n]|\\.)*)"/g,
      (quoted, inner?: string) =>
        inner === undefined || /['"]/.test(inner) ? quoted : `'${inner}'`,
    );
  return text;
}

export async function styleJson(
  value: Json,
  path: string,
  options: Options,
  formatter: Formatter,
): Promise<string> {
  const {
    printWidth: width = 80,
    tabWidth: indentWidth = 2,
    bracketSpacing = true,
  } = options;
  const layout = {
    syntax: "json" as const,
    width,
    indentWidth,
    indent: indentOf(options),
    padding: bracketSpacing ? " " : "",
  };
  const text = `${printData(value, layout)}\n`;
  const isExact = !options.plugins && !NOT_NARROW.test(text);
  return isExact
    ? withLineEnds(text, options)
    : formatter.format(text, options, path);
}
