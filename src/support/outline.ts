// What a source file imports and whether it declares anything for other files,
// found without the compiler: parsing every file of an app and its packages
// takes seconds, and even loading the compiler takes longer than this.

/** How a module is asked for: `import`, `export {} from`, `export * from`, `import()` or `require()`. */
export type ImportKind = "static" | "export" | "star" | "call" | "require";

export type Import = [specifier: string, kind: ImportKind];

/** Absent lists are empty. */
export interface Outline {
  imports: Import[];
  /** `/// <reference kind="name" />` */
  references?: [kind: "path" | "types" | "lib", name: string][];
  /** The modules that it adds to with `declare module`. */
  augments?: string[];
  /** The modules that it declares from scratch with `declare module`. */
  declares?: string[];
  /** Present if it declares globals: the declarations that may be among them. */
  globals?: string[];
  mentionsTools?: true;
  mentionsGuards?: true;
  /** The names that its classes may extend, also under another name. */
  bases?: string[];
}

/** Cheap to test on every file of a project. Catches `@Tool` and `@tools` too. */
export const MAY_HOLD_TOOLS = /@tools?(?![\w/.-])/i;

export const MAY_HOLD_ANSWERS = /@answer(?![\w/(.-])/i;

export const MAY_HOLD_GUARDS = /@(approval|context|hidden)(?![\w/(-])/i;

export const HAS_SUBCLASS = /\bclass\b[^{]*\bextends\b/;

const BASE_NAMES = /\bextends\s+[\w$.(]+|[{,]\s*[\w$]+ as /g;

const COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;
const GAP = String.raw`(?:\s|\/\/.*\n|\/\*[^*]*\*+(?:[^/*][^*]*\*+)*\/)*`;
const STRING = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'`;
/** A slash divides, unless it stands where a value is expected. */
const REGEX = String.raw`\/(?<=(?:[(,=:[!&|?;{]|=>|\breturn)\s*\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/`;
const KEYWORD = String.raw`\b(?:import|export|from|require|module|global)\b`;

/** Comments and literals are matched only to be stepped over. */
const TOKEN = new RegExp(
  [COMMENT, STRING, REGEX, "[{}`]", KEYWORD].join("|"),
  "g",
);
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[^]|\$(?!\{))[^`\\$]*)*(`|\$\{)/y;
const SPECIFIER = new RegExp(
  String.raw`${GAP}(\(${GAP})?(["'\`])([^"'\`\n]+)\2`,
  "y",
);
const BLOCK = new RegExp(String.raw`${GAP}\{`, "y");
/** `import("x")` and `import X = A.B` are as good in a script. */
const NO_MODULE = /\s*\(|\s+[\w$]+\s*=(?!\s*require\b)/y;
const UMD_NAME = /\s+as\s+namespace\b/y;
const AFTER_STAR = /(?<=\*\s*)/y;
const IMPORT_EQUALS = /(?<=\bimport\s+(?:type\s+)?[\w$]+\s*=\s*)/y;
const REFERENCE =
  /^\/\/\/\s*<reference\s.*?\b(path|types|lib)\s*=\s*["'](.+?)["']/;
const DECLARE = /^declare (?:global\b|module\s*["'](.+?)["'])/gm;
const DOC_IMPORT = /(?:\bimport\(\s*|@import\b[^"']*)["']([^"'\n]+)["']/g;

export function outlineOf(path: string, text: string): Outline {
  const outline: Outline = { imports: [] };
  if (path.endsWith(".json")) return outline;
  const isJavaScript = /\.[cm]?jsx?$/.test(path);
  const modules: [name: string, isNested: boolean][] = [];
  /** For each open brace, whether it is a template's `${`. */
  const braces: boolean[] = [];
  let isModule = isJavaScript && /\brequire\(|\bexports\b/.test(text);
  let hasStatements = false;
  let hasGlobals = false;
  let lastStatement: ImportKind = "static";
  let end = text.startsWith("#!") ? text.search(/$/m) : 0;

  const matchAt = (pattern: RegExp, offset = end) => {
    pattern.lastIndex = offset;
    return pattern.exec(text);
  };
  const skipTemplateText = (): void => {
    const match = matchAt(TEMPLATE_TEXT);
    end += match?.[0].length ?? 0;
    if (match?.[1] === "${") braces.push(true);
  };
  const readComment = (comment: string): void => {
    const isHead = !isModule && !hasStatements && modules.length === 0;
    const reference = isHead && REFERENCE.exec(comment);
    if (reference)
      (outline.references ??= []).push([reference[1] as "lib", reference[2]!]);
    if (isJavaScript && comment.startsWith("/**"))
      for (const [, specifier] of comment.matchAll(DOC_IMPORT))
        outline.imports.push([specifier!, "static"]);
  };
  const readKeyword = (word: string, start: number): void => {
    if (word === "import") lastStatement = "static";
    else if (word === "export") lastStatement = "export";
    if (word === "global" || word === "export") {
      if (matchAt(word === "global" ? BLOCK : UMD_NAME)) hasGlobals = true;
      isModule ||= word === "export" && braces.length === 0;
      return;
    }
    if (word === "import" && braces.length === 0)
      isModule ||= !matchAt(NO_MODULE);
    const [, isCall, , name] = matchAt(SPECIFIER) ?? [];
    if (!name) return;
    if (word === "module") modules.push([name, braces.length > 0]);
    else if (word === "import")
      outline.imports.push([name, isCall ? "call" : "static"]);
    else if (word === "from" && !isCall)
      outline.imports.push([
        name,
        matchAt(AFTER_STAR, start) ? "star" : lastStatement,
      ]);
    else if (
      word === "require" &&
      (isJavaScript || matchAt(IMPORT_EQUALS, start))
    )
      outline.imports.push([name, "require"]);
  };

  for (let match; (match = matchAt(TOKEN));) {
    const { 0: token, index } = match;
    if (!isModule && braces.length === 0)
      hasStatements ||= isStatement(text.slice(end, index));
    end = index + token.length;
    const first = token[0];
    if (first === "/") {
      if (!isModule || isJavaScript) readComment(token);
    } else if (first === "{") braces.push(false);
    else if (first === "`" || (first === "}" && braces.pop()))
      skipTemplateText();
    else if (/^\w/.test(token) && !/[.$]/.test(text.charAt(index - 1)))
      readKeyword(token, index);
  }

  // Text between JSX tags can pass for the start of a comment. A false find only opens a file.
  for (const [, name] of path.endsWith("x") ? text.matchAll(DECLARE) : [])
    if (!name) hasGlobals = true;
    else if (!modules.some(([found]) => found === name))
      modules.push([name, false]);
  hasGlobals ||= !isModule && (hasStatements || isStatement(text.slice(end)));
  if (hasGlobals) outline.globals = declarationsIn(text);
  for (const [name, isNested] of modules)
    (outline[isModule || isNested ? "augments" : "declares"] ??= []).push(name);
  if (path.includes("/node_modules/")) return outline;
  if (MAY_HOLD_TOOLS.test(text) || MAY_HOLD_ANSWERS.test(text))
    outline.mentionsTools = true;
  if (MAY_HOLD_GUARDS.test(text)) outline.mentionsGuards = true;
  if (HAS_SUBCLASS.test(text))
    outline.bases =
      text
        .match(BASE_NAMES)
        ?.join()
        .match(/[\w$]+/g) ?? [];
  return outline;
}

/** Such as `interface Window`. It does no harm that some are not global, or are prose. */
export function declarationsIn(text: string): string[] {
  const found = text.match(
    /\b(?:interface|namespace|function|class|enum|type|var|let|const|import)\s+[\w$]+/g,
  );
  return [...new Set(found)];
}

/** Whether text between tokens is more than part of a `declare module`. */
function isStatement(between: string): boolean {
  return !/^[\s;]*(?:declare\s*)?$/.test(between);
}
