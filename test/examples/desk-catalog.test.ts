import { toStrictJsonSchema } from "openai/lib/transform";
import { expect, test } from "vitest";
import { tools } from "../../examples/support-desk/src/generated/tools/openai.js";

test("the desk has 39 tools", () => {
  expect(new Set(tools.map((tool) => tool.function.name)).size).toBe(39);
});

test.each(tools.map((tool) => tool.function))(
  "$name is strict, and the OpenAI SDK finds nothing to change",
  ({ strict, parameters }) => {
    expect(strict).toBe(true);
    expect(toStrictJsonSchema(structuredClone(parameters))).toEqual(parameters);
  },
);
