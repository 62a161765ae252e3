import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { toStrictJsonSchema } from "openai/lib/transform.mjs";
import { expect } from "vitest";

const ajv = new Ajv2020({ strict: false, logger: false, ownProperties: true });
addFormats(ajv);

/** An independent JSON Schema validator. */
export const validator = (schema) => ajv.compile(schema);

/** OpenAI's own checker must find nothing to refuse, close or require. */
export function expectOpenAiStrict(schema) {
  expect(toStrictJsonSchema(structuredClone(schema))).toEqual(schema);
}
