import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { PROVIDER_IDS } from "../../src/providers/index.js";
import { OUT, project } from "../support/project.js";

/** Enough kinds of type to bring in every template. */
const SOURCE = `
export enum Level { Low, High }
type Id = string & { readonly __brand: "Id" };
type Filter = { field: string } | { all: Filter[] } | { kind: "none"; n?: number };
/** @context */
export interface Db { name: string }
export interface Row { id: Id; /** @hidden */ secret: string }
/** Saves.
 * @tool
 * @label Saving {id} */
export function save(db: Db, a: {
  id: Id; level: Level; at: Date; big: bigint; bytes: Uint8Array; tags: Set<string>; counts: Map<string, number>;
  /** @format email @maxLength 99 */ mail?: string | null; pair: [string, number?]; filter: Filter; "odd key"?: unknown;
  pay: { by: "card"; n: number } | { by: "cash" } | string; link?: Link;
}): Row { return { id: a.id, secret: db.name }; }
type Link = typeof globalThis extends { URL: new (url: string) => infer U } ? U : string;
/** Adds. @tool */
export function add(a: number, b: number): number { return a + b; }
`;

const STRICTEST = {
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  noImplicitReturns: true,
  noImplicitOverride: true,
  noFallthroughCasesInSwitch: true,
  noPropertyAccessFromIndexSignature: true,
  verbatimModuleSyntax: true,
  allowUnreachableCode: false,
  declaration: true,
  noEmit: false,
  rootDir: "src",
  outDir: "dist",
};

test.each([
  ["typescript-5", "the strictest options", STRICTEST],
  [
    "typescript-6",
    "the strictest options",
    { ...STRICTEST, isolatedDeclarations: true },
  ],
  [
    "typescript",
    "the strictest options",
    { ...STRICTEST, isolatedDeclarations: true },
  ],
  [
    "typescript-5",
    "strict off, as CommonJS",
    { strict: false, module: "commonjs", target: "es2020" },
  ],
  ["typescript", "strict off", { strict: false }],
  [
    "typescript-5",
    "no DOM and no Node types",
    { target: "es2017", lib: ["es2020"] },
  ],
])("all output compiles on %s with %s", async (compiler, _, options) => {
  const p = project({ "src/tools.ts": SOURCE }, { types: [], ...options });
  await p.generate(...PROVIDER_IDS);
  expect(p.compile(compiler)).toBe("");
});

test("all output compiles where a project has tightened the library's types", async () => {
  const long = `/** ${"Wordy. ".repeat(3000)} @tool */ export function wordy() {}`;
  const p = project({
    "src/tools.ts": SOURCE + long,
    "src/reset.ts": `import "@total-typescript/ts-reset";
      declare global {
        interface ObjectConstructor { keys<T extends object>(of: T): (keyof T)[] }
      }`,
  });
  await p.generate(...PROVIDER_IDS);
  expect(p.read(`${OUT}/parse.ts`)).toContain("JSON.parse(");
  expect(p.compile()).toBe("");
});

test("a provider bundles for a browser without any other, and runs without Node or eval", async () => {
  const p = project({ "src/tools.ts": SOURCE });
  await p.generate(...PROVIDER_IDS);
  for (const id of PROVIDER_IDS) {
    const stdin = {
      contents: `export * from "./${id}.ts"; export * from "./index.ts";`,
      resolveDir: join(p.dir, OUT),
    };
    const { metafile, outputFiles } = await build({
      stdin,
      bundle: true,
      platform: "browser",
      globalName: "output",
      metafile: true,
      write: false,
    });
    const adapters = PROVIDER_IDS.filter((each) =>
      Object.keys(metafile.inputs).some((file) =>
        file.endsWith(`/internal/${each}.ts`),
      ),
    );
    expect(adapters).toEqual([id]);
    const output = runInNewContext(
      `${outputFiles[0].text}; output`,
      { AbortController, URL, setTimeout, clearTimeout },
      { contextCodeGeneration: { strings: false } },
    );
    expect(
      (
        await output.dispatch({
          id: "1",
          name: "add",
          arguments: '{"a":1,"b":"2"}',
        })
      ).value,
    ).toBe(3);
  }
});

test("a tool file may import the output, whichever of the two loads first", async () => {
  const source = `import { toolOptions } from "./generated/tools/openai.js";\n/** Counts. @tool */\nexport function count(): number { return toolOptions().tools.length; }`;
  const p = project(
    { "src/tools.ts": source },
    { noEmit: false, rootDir: "src", outDir: "dist" },
  );
  await p.generate("openai");
  expect(p.compile()).toBe("");
  for (const first of [
    "tools",
    "generated/tools/index",
    "generated/tools/openai",
  ]) {
    const script = `await import("./dist/${first}.js"); const { dispatch } = await import("./dist/generated/tools/index.js"); console.log((await dispatch({ id: "1", name: "count" })).value)`;
    expect(p.node("--input-type=module", "-e", script).output).toBe("1\n");
  }
});
