import { ts } from "ts-morph";
import { expect, test } from "vitest";
import * as internals from "../../src/read/program/compiler-internals.js";

const SOURCE = `import type { Used } from "used";
import type { Unused } from "unused";
type A = Used; type B = any; type C = "c"; type D = "c";
interface Row { x: 1; y: 2 }
type Renamed<T> = { [K in keyof T as \`my_\${K & string}\`]: T[K] };
type Mapped = Renamed<Row>; type Keys = keyof Row; type Either = Row | { x: 3 };
declare const row: Row; const copy = { ...row, ...({} as { x?: 3 }) }; type Spread = typeof copy;`;

/** A program of one file, which notes each import that is asked about. */
function compile() {
  const asked = [];
  const host = {
    ...ts.createCompilerHost({}),
    getSourceFile: (path, options) =>
      ts.createSourceFile(path, SOURCE, options),
    resolveModuleNameLiterals: (literals) =>
      literals.map(({ text }) => ({
        get resolvedModule() {
          return void asked.push(text);
        },
      })),
  };
  const program = ts.createProgram(["/a.ts"], { noLib: true, types: [] }, host);
  asked.length = 0;
  const checker = program.getTypeChecker();
  const [a, b, c, d, , mapped, keys, either, spread] = program
    .getSourceFile("/a.ts")
    .statements.filter(ts.isTypeAliasDeclaration)
    .map(({ type }) => checker.getTypeFromTypeNode(type));
  return { asked, a, b, c, d, mapped, keys, either, spread };
}

test("the checker asks for an import's file when, and only when, it needs it", () => {
  expect(new Set(compile().asked)).toEqual(new Set(["used"]));
});

test("typeId is equal only for one type", () => {
  const { b, c, d } = compile();
  expect(internals.typeId(c)).toBe(internals.typeId(d));
  expect(internals.typeId(c)).not.toBe(internals.typeId(b));
});

test("isUnresolved tells a missing type from a written any", () => {
  const { a, b } = compile();
  expect([a, b].map(internals.isUnresolved)).toEqual([true, false]);
});

test("failedLookups gives the paths that were tried", () => {
  const host = { fileExists: () => false, readFile: () => undefined };
  const resolution = ts.resolveModuleName("./b.js", "/a.ts", {}, host);
  expect(internals.failedLookups(resolution)).toContain("/b.d.ts");
});

test("pathsBase is the folder of the tsconfig that has the paths", () => {
  const host = {
    useCaseSensitiveFileNames: true,
    fileExists: () => true,
    readFile: () => `{ "compilerOptions": { "paths": {} } }`,
    readDirectory: () => [],
  };
  const { options } = ts.parseJsonConfigFileContent(
    { extends: "../base/tsconfig.json" },
    host,
    "/app",
  );
  expect(internals.pathsBase(options)).toBe("/base");
});

test("matchFiles applies a tsconfig's globs to listings", () => {
  const list = (folder) =>
    folder === "/app"
      ? { files: ["a.ts", "a.test.ts", "a.css"], directories: ["sub"] }
      : { files: ["b.ts"], directories: [] };
  expect(
    internals.matchFiles(
      "/app",
      [".ts"],
      ["**/*.test.ts"],
      ["**/*"],
      true,
      "/app",
      undefined,
      list,
      (path) => path,
    ),
  ).toEqual(["/app/a.ts", "/app/sub/b.ts"]);
});

test("linksOf tells what a mapped, merged or spread property was made from", () => {
  const { mapped, either, spread } = compile();
  const renamed = internals.linksOf(mapped.getProperty("my_x"));
  expect(renamed.mappedType).toBe(mapped);
  expect(renamed.keys).toEqual(["x"]);
  expect(internals.linksOf(either.getProperty("x")).holders).toHaveLength(2);
  expect(
    internals.linksOf(spread.getProperty("x")).origins.map(({ name }) => name),
  ).toEqual(["x", "x"]);
});

test("inputsOfMappedType gives its type arguments", () => {
  expect(
    internals
      .inputsOfMappedType(compile().mapped)
      .map(({ symbol }) => symbol?.name),
  ).toContain("Row");
});

test("operandOfKeyof gives the type whose keys a union is", () => {
  const { keys, either } = compile();
  expect(
    [keys, either].map((type) => internals.operandOfKeyof(type)?.symbol.name),
  ).toEqual(["Row", undefined]);
});

test("a mapped property tells its key, and the types that it was made from", () => {
  const source = `interface Row { a: 1; b: 2 }
type Renamed<K extends string> = { [P in K as \`\${P}_\`]: 0 };
type Made = Renamed<keyof Row>;`;
  const host = {
    ...ts.createCompilerHost({}),
    getSourceFile: (path, options) =>
      ts.createSourceFile(path, source, options),
  };
  const program = ts.createProgram(["/a.ts"], { noLib: true, types: [] }, host);
  const { type } = program.getSourceFile("/a.ts").statements.at(-1);
  const made = program.getTypeChecker().getTypeFromTypeNode(type);
  const { keys, mappedType } = internals.linksOf(made.getProperty("a_"));
  const operands = internals
    .inputsOfMappedType(mappedType)
    .flatMap((input) => internals.operandOfKeyof(input)?.symbol.name ?? []);
  expect([keys, operands]).toEqual([["a"], ["Row"]]);
});

test("after settleSymlinks, naming a module looks at no other import", () => {
  const texts = { "/a.ts": `import "./b"; export {};`, "/b.ts": "export {};" };
  const looksAfter = (prepare) => {
    let looks = 0;
    const host = {
      ...ts.createCompilerHost({}),
      getSourceFile: (path, options) =>
        ts.createSourceFile(path, texts[path], options),
      resolveModuleNameLiterals: () => [
        {
          get resolvedModule() {
            return void looks++;
          },
        },
      ],
    };
    const program = ts.createProgram(
      Object.keys(texts),
      { noLib: true, types: [] },
      host,
    );
    const checker = program.getTypeChecker();
    prepare(program);
    looks = 0;
    checker.symbolToString(
      checker.getSymbolAtLocation(program.getSourceFile("/b.ts")),
      program.getSourceFile("/a.ts"),
    );
    return looks;
  };
  expect([
    looksAfter(() => {}) > 0,
    looksAfter(internals.settleSymlinks),
  ]).toEqual([true, 0]);
});
