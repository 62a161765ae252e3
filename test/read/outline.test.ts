import fs from "node:fs";
import { join } from "node:path";
import { ts } from "ts-morph";
import { expect, test } from "vitest";
import { outlineOf } from "../../src/support/outline.js";
import { ROOT } from "../support/project.js";

/** What an outline should say, by the compiler's own parser. */
function parsed(path, text) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  const [imports, modules] = [[], []];
  let hasGlobals =
    !ts.isExternalModule(file) &&
    file.statements.some(
      (each) => !ts.isModuleDeclaration(each) || !ts.isStringLiteral(each.name),
    );
  const visit = (node) => {
    const specifier =
      node.moduleSpecifier ??
      (ts.isExternalModuleReference(node) && node.expression) ??
      undefined;
    if (specifier) imports.push(specifier.text);
    else if (ts.isImportTypeNode(node))
      imports.push(node.argument.literal.text);
    else if (
      ts.isCallExpression(node) &&
      node.expression.kind === ts.SyntaxKind.ImportKeyword &&
      ts.isStringLiteralLike(node.arguments[0])
    )
      imports.push(node.arguments[0].text);
    else if (ts.isModuleDeclaration(node) && ts.isStringLiteral(node.name))
      modules.push(node.name.text);
    hasGlobals ||=
      ts.isNamespaceExportDeclaration(node) ||
      (ts.isModuleDeclaration(node) && node.name.text === "global");
    ts.forEachChild(node, visit);
  };
  visit(file);
  const references = [
    ...file.referencedFiles,
    ...file.typeReferenceDirectives,
    ...file.libReferenceDirectives,
  ];
  return {
    path,
    imports,
    modules: modules.sort(),
    hasGlobals,
    references: references.map(({ fileName }) => fileName).sort(),
  };
}

function outlined(path, text) {
  const {
    imports,
    augments = [],
    declares = [],
    globals,
    references = [],
  } = outlineOf(path, text);
  return {
    path,
    imports: imports.map(([specifier]) => specifier),
    modules: [...augments, ...declares].sort(),
    hasGlobals: !!globals,
    references: references.map(([, name]) => name).sort(),
  };
}

test.each(["src", "templates", "test", "node_modules/@types/node"])(
  "an outline agrees with the parser on all of %s",
  (folder) => {
    const files = fs
      .readdirSync(join(ROOT, folder), { recursive: true })
      .filter((file) => file.endsWith(".ts"));
    expect(files.length).toBeGreaterThan(40);
    for (const file of files) {
      const text = fs.readFileSync(join(ROOT, folder, file), "utf8");
      expect(outlined(file, text)).toEqual(parsed(file, text));
    }
  },
);

test.each([
  `#!/usr/bin/env node\n/// <reference types="a" />\nimport b from "b"`,
  `const a = 1;\n/// <reference types="late" />`,
  `import a, { from } from /* why */ 'a';export*from"b";import"c"`,
  `export const a = import(/* chunk */ \`a\`), b = Array.from("no"), c = require("no"), d = x.import("no");`,
  `import type a = require("a");`,
  `import A = B.C;`,
  `type A = import("a").A;`,
  `declare module "a";\ndeclare module "b" { export const c: 1; module "d" {} }`,
  `declare module "a" {}\ndeclare const b: 1`,
  `const a = b / c, d = "/*"; import("e"); const f = /["'\`]/; import("g");`,
  `export const a = <p title="image/*">Don't {b ? <i/> : 2} </p>; import("c");`,
  `export const a = <p>See https://a.b {b}</p>;\nimport("c");\ndeclare global {}`,
  `export const a = <code>src/*</code>;\ndeclare global {}\n/* end */`,
  `export const a = <kbd>\`</kbd>;\ndeclare global {}\nconst b = \`c\`;`,
  `import a from "a";\r\ndeclare\tmodule 'b' {}\r\n`,
])("an outline agrees with the parser on %s", (text) => {
  expect(outlined("a.tsx", text)).toEqual(parsed("a.tsx", text));
});

test.each(['"#"', "`#`", "/*#*/"])(
  "an outline steps over 20 MB in %s",
  (literal) => {
    const text = `${literal.replace("#", "a".repeat(20e6))};import "a";`;
    expect(outlineOf("a.ts", text).imports).toEqual([["a", "static"]]);
  },
);
