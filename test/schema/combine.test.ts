import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema.mjs";
import { expect, test } from "vitest";
import { anthropic } from "../../src/providers/anthropic.js";
import { nullable } from "../../src/schema/combine.js";

test("a strict list that may be null passes Anthropic's own transform unchanged", () => {
  const schema = nullable(
    { type: "array", items: { type: "string" } },
    anthropic.strictness.dialect,
  );
  expect(transformJSONSchema(schema)).toEqual(schema);
});
