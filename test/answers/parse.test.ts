import { generateText, Output } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, test } from "vitest";
import { expectOpenAiStrict, validator } from "../support/schemas.js";
import { answersProject } from "./project.js";

const app = answersProject();
await app.generate("openai");
const { parseAnswer, schemas } = await app.load();
const LOW = { priority: "low" };

test.each([
  ['Here you go:\n```json\n{"priority":"LOW",}\n```\nMore?', LOW],
  ['<think>{"priority":"high"}? {no</think>{"priority":"low"}', LOW],
  ['{"priority":"high"} is a draft</think>{"priority":"low"}', LOW],
  ['As [1] says, {priority} is {"priority":"low"} :-{ sorry.', LOW],
  ['{"priority":"low"}, that is: { "priority": "low" }', LOW],
  ["{ priority: 'low', /* sure */ note: None }", LOW],
  [
    '{\n"priority": "low" // it can wait\n"note": "a"\n}',
    { ...LOW, note: "a" },
  ],
  ["{“priority”: “low”}", LOW],
  [
    '{"priority":"low","note":"said "no" twice"}',
    { ...LOW, note: 'said "no" twice' },
  ],
  [
    'So: {"priority":"low","note":"} // <think> {a: 1"}',
    { ...LOW, note: "} // <think> {a: 1" },
  ],
  ['{"Triage":{"Priority":"In Progress"}}', { priority: "in_progress" }],
  [
    '[{"priority":"low","due_date":"1970-01-01T00:00:00Z"}]',
    { ...LOW, dueDate: new Date(0) },
  ],
  ['{"priority":"low","links":{"url":"a"}}', { ...LOW, links: [{ url: "a" }] }],
])("reads %j", (text, value) => {
  const parsed = parseAnswer("Triage", text);
  expect(parsed.error ?? parsed.value).toStrictEqual(value);
  expect(parsed.repairs.length).toBeGreaterThan(0);
});

test.each([
  ["", "invalid_json"],
  ["I would say low.", "invalid_json"],
  ['{"priority":"low"} or {"priority":"high"}', "invalid_json"],
  ['{"priority":"low"} or {"priority":high}', "invalid_json"],
  ['{"priority":"low"}, "note":"closed too early"}', "invalid_json"],
  ['"first": {"priority":"low"}, "more": 1}', "invalid_json"],
  [
    '{"priority":"low","links":[{"url":"a"} // ... and more\n]}',
    "invalid_json",
  ],
  ['{"priority":"low","priority":"high"}', "invalid_json"],
  ['{"priority":"low"', "truncated"],
  ['{"priority":"low"} No, wait: {"prio', "truncated"],
  ['Well: {"first":{"priority":"low"},"priority":"hi', "truncated"],
  ['<think>perhaps {"priority":"low"}', "truncated"],
  ['{"priority":"low","Priority":"high"}', "invalid_arguments"],
  ['{"priority":"low","nots":"misspelt"}', "invalid_arguments"],
  ['{"rejected":{"priority":"low"}}', "invalid_arguments"],
  ['[{"priority":"low"},{"priority":"high"}]', "invalid_arguments"],
  [`So: ${"[".repeat(200)}${"]".repeat(200)}`, "too_large"],
])("refuses %j", (text, kind) => {
  const { error } = parseAnswer("Triage", text);
  expect(error.kind).toBe(kind);
  expect(error.message).not.toMatch(/arguments/);
});

test.each([
  ["Labels", 'Labels: ["bug"]', ["bug"]],
  ["Labels", '{"value":["bug"]}', ["bug"]],
  ["Mood", '"calm"', "calm"],
  ["Mood", "<think>hm</think> Calm\n", "calm"],
  ["Verdict", "null", null],
  ["Verdict", '{"kind":"refund","cents":"5"}', { kind: "refund", cents: 5 }],
  ["Counts", '{"value":1}', { value: 1 }],
  ["Counts", '{"value":[{"key":"a","value":1}]}', { a: 1 }],
  ["Deadline", '"1970-01-01T00:00:00Z"', new Date(0)],
])("%s may be %j", (name, text, value) => {
  const parsed = parseAnswer(name, text);
  expect(parsed.error ?? parsed.value).toStrictEqual(value);
});

test("a name that is not marked throws", () => {
  expect(() => parseAnswer("Triag", "{}")).toThrow(/Marked: Triage/);
});

describe("as a Standard Schema", () => {
  const jsonOf = (schema) =>
    schema["~standard"].jsonSchema.input({ target: "draft-2020-12" });

  test("only the strict form has an envelope", () => {
    expect(validator(jsonOf(schemas.Labels))(["bug"])).toBe(true);
    expectOpenAiStrict(jsonOf(schemas.Labels.strict));
    expect(
      schemas.Labels.strict["~standard"].validate({ value: ["bug"] }),
    ).toEqual({ value: ["bug"] });
    expect(schemas.Mood["~standard"].validate("calm")).toEqual({
      value: "calm",
    });
    expect(schemas.Labels["~standard"].validate(["x"]).issues).toMatchObject([
      { path: [0] },
    ]);
  });

  test("the AI SDK's Output.object takes it", async () => {
    const text = '{"priority":"LOW","dueDate":"1970-01-01T00:00:00Z"}';
    const model = new MockLanguageModelV3({
      doGenerate: {
        content: [{ type: "text", text }],
        finishReason: { unified: "stop", raw: "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      },
    });
    const { output } = await generateText({
      model,
      prompt: "Triage it.",
      output: Output.object({ schema: schemas.Triage }),
    });
    expect(output).toEqual({ ...LOW, dueDate: new Date(0) });
    expect(model.doGenerateCalls[0].responseFormat.schema.required).toEqual([
      "priority",
    ]);
  });
});
