import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { OUT, project } from "../support/project.js";

const app = project({
  "package.json": { type: "module", sideEffects: false },
  "src/schemas.ts": `
    import { z } from "zod";
    export const Page = z.object({ size: z.number().max(9) });`,
  "src/tools.ts": `
    import { z } from "zod";
    import type { Page } from "./schemas.js";
    export const Refund = z.object({ cents: z.number().max(9) });
    export const Note = z.object({ text: z.string().max(2) });
    /** Refunds. @tool */
    export const refund = (input: z.infer<typeof Refund>) => input.cents;
    /** Lists. @tool */
    export const list = (page: z.infer<typeof Page>) => page;
    /** The reply. @answer */
    export type Reply = z.infer<typeof Note>;`,
});
await app.generate("anthropic");

/** A bundle of one export alone, and the files that it was made from. */
async function bundle(name, module) {
  const outfile = join(app.dir, `${module}-${name}.mjs`);
  const { metafile } = await build({
    stdin: {
      contents: `export { ${name} } from "./${module}.ts";`,
      resolveDir: join(app.dir, OUT),
    },
    absWorkingDir: app.dir,
    bundle: true,
    format: "esm",
    packages: "external",
    metafile: true,
    outfile,
  });
  return {
    value: (await import(pathToFileURL(outfile).href))[name],
    files: Object.keys(metafile.inputs),
  };
}

test("parse.ts loads no tool's file, and fails the arguments whose schema is in one", async () => {
  const { value: parse, files } = await bundle("parseArguments", "parse");
  expect(files).toContain("src/schemas.ts");
  expect(files).not.toContain("src/tools.ts");
  expect(parse("list", { size: 10 }).error.kind).toBe("invalid_arguments");
  expect(parse("refund", { cents: 1 }).error).toEqual({
    kind: "failed",
    message: expect.stringContaining("tools.Refund is in a file with a tool"),
  });
});

test("each export of index.ts runs those schemas, even if it is the only one in use", async () => {
  const [parse, answer, schemas, dispatch] = await Promise.all(
    ["parseArguments", "parseAnswer", "schemas", "dispatch"].map(
      async (name) => (await bundle(name, "index")).value,
    ),
  );
  const call = { id: "1", name: "refund", arguments: { cents: 10 } };
  expect(parse("refund", { cents: 9 }).ok).toBe(true);
  expect(parse("refund", { cents: 10 }).error.kind).toBe("invalid_arguments");
  expect(answer("Reply", '{"text":"abc"}').error.issues).toHaveLength(1);
  expect(schemas.refund["~standard"].validate({ cents: 9 })).toEqual({
    value: { cents: 9 },
  });
  expect((await dispatch(call)).error.kind).toBe("invalid_arguments");
});
