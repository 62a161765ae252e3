import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { readBothWays } from "../support/both-ways.js";
import { filesOf, readCases } from "../support/cases.js";
import { project } from "../support/project.js";
import { validator } from "../support/schemas.js";
import { tool } from "../support/tool-source.js";

const casesIn = (folder) =>
  readCases(join(import.meta.dirname, "cases", folder), folder);
const functions = casesIn("guards");
const results = casesIn("results");
const all = project(
  {
    ...filesOf([...functions, ...results]),
    "toolwright.config.json": { context: ["tenantId"] },
    "node_modules/@nestjs/common/package.json": { types: "index.d.ts" },
    "node_modules/@nestjs/common/index.d.ts":
      "export declare const Body: any, Param: any, createParamDecorator: any;",
  },
  { experimentalDecorators: true },
);
let generation;
let out;

beforeAll(async () => {
  generation = await all.generate("mcp");
  out = await all.load("mcp");
});

test("the output compiles, with no warning, and is the same by shortcut or not", async () => {
  expect(generation.diagnostics).toEqual([]);
  expect(all.compile()).toBe("");
  await readBothWays(all);
});

test.each(functions)(
  "$title",
  ({
    name,
    approval = false,
    context = [],
    arguments: names = [],
    schema = {},
  }) => {
    const tool = generation.tools.find((each) => each.name === name);
    const { properties = {} } = out.mcp.tools.find(
      (each) => each.name === name,
    ).inputSchema;
    expect({
      approval: !!tool.approval,
      context: tool.parameters.flatMap(({ key }) => key ?? []),
      names: Object.keys(properties),
    }).toEqual({ approval, context, names });
    expect(properties).toMatchObject(schema);
  },
);

test.each(results)("$title", async ({ name, shows, hides }) => {
  const { outputSchema = true } = out.mcp.tools.find(
    (each) => each.name === name,
  );
  const result = await out.mcp.callTool({ name, arguments: {} });
  expect(JSON.stringify(result)).toContain(shows);
  expect(JSON.stringify(result)).not.toContain(hides);
  expect(validator(outputSchema)(result.structuredContent)).toBe(true);
});

test("a JavaScript typedef can be context", async () => {
  const source = `/**\n * @typedef {{ id: string }} Session\n * @context\n */\n\n${tool("export function t(secret, q) {}", "@param {Session} secret", "@param {string} q")}`;
  const { tools, diagnostics } = await project(
    { "src/t.js": source },
    { allowJs: true },
  ).inspect();
  expect(diagnostics).toEqual([]);
  expect(tools[0].arguments.properties.map(({ name }) => name)).toEqual(["q"]);
});

test("a decorator or a string is not taken for a misplaced tag", async () => {
  const source = `declare const format: any;\nclass Row {\n  @format\n  note = \`\n@hidden\`;\n}\n${tool("export function t(row: Row) {}")}`;
  const { diagnostics } = await project({ "src/t.ts": source }).inspect();
  expect(diagnostics).toEqual([]);
});

test("a contract from a missing module stops the build, since it may hold guards", async () => {
  const { diagnostics } = await project({
    "src/tools.ts": `
      import { EventEmitter } from "node:events";
      import { Base, type Payments, type Till, type Unused } from "missing";
      import { Voucher, type Coupon } from "./barrel.js";
      import type * as gone from "./gone.js";
      export class Cards implements Payments {
        /** Does it. @tool */ a() {}
      }
      export class Cash extends Base {
        /** Does it. @tool */ b() {}
      }
      export const till = {
        /** Does it. @tool */ c() {}
      } satisfies Till;
      interface Near extends gone.Far {}
      export class Cheques implements Near {
        /** Does it. @tool */ e() {}
      }
      export class Bell extends EventEmitter {
        /** Does it. @tool */ f() {}
      }
      export class Named extends Voucher {
        /** Does it. @tool */ g() {}
      }
      export class Starred implements Coupon {
        /** Does it. @tool */ h() {}
      }
      export class NoTools implements Unused {}`,
    "src/barrel.ts": `export { Voucher } from "missing";\nexport * from "./gone.js";`,
  }).inspect();
  expect(
    diagnostics.map(({ message }) => /guards from `(\w+)`/.exec(message)?.[1]),
  ).toEqual(["Payments", "Base", "Till", "gone", "Voucher", "Coupon"]);
});
