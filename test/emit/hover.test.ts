import { join } from "node:path";
import { Project, ts } from "ts-morph";
import { expect, test } from "vitest";
import { PROVIDER_IDS } from "../../src/providers/index.js";
import { OUT, project } from "../support/project.js";

test("each exported value shows its signature and a description on hover", async () => {
  const p = project(
    {
      "src/tools.ts":
        "/** Adds. @tool */\nexport const add = (a: number) => a;",
    },
    { types: [] },
  );
  await p.generate(...PROVIDER_IDS);
  const editor = new Project({
    tsConfigFilePath: join(p.dir, "tsconfig.json"),
  });
  const service = editor.getLanguageService().compilerObject;
  const hovers = ["index", ...PROVIDER_IDS]
    .map((name) => editor.getSourceFileOrThrow(join(p.dir, OUT, `${name}.ts`)))
    .flatMap((file) => [...file.getExportedDeclarations().values()].flat())
    .filter(
      (node) =>
        ts.isVariableDeclaration(node.compilerNode) ||
        ts.isFunctionDeclaration(node.compilerNode),
    )
    .map((node) => {
      const { displayParts, documentation } = service.getQuickInfoAtPosition(
        node.getSourceFile().getFilePath(),
        node.getNameNode().getStart(),
      );
      return {
        signature: ts.displayPartsToString(displayParts),
        text: ts.displayPartsToString(documentation),
      };
    });
  expect(
    hovers.filter(
      ({ signature, text }) => !text || /(Api|Core)<Tools>/.test(signature),
    ),
  ).toEqual([]);
  expect(
    hovers.find(({ signature }) => signature.startsWith("const run")).signature,
  ).toMatch(/\(options: RunOptions<Tools.*=> Promise<Outcome</s);
});
