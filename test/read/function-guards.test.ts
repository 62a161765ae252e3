import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { filesOf, readCases } from "../support/cases.js";
import { project } from "../support/project.js";

const cases = readCases(join(import.meta.dirname, "cases/guards"));
const all = project(
  {
    ...filesOf(cases),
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

test("the output compiles, with no warning, and is that of the whole program", async () => {
  expect(generation.diagnostics).toEqual([]);
  expect(all.compile()).toBe("");
  const whole = await all.inspect(
    { providers: ["mcp"] },
    { wholeProgram: true },
  );
  expect(whole.files).toEqual(generation.files);
});

test.each(cases)(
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
