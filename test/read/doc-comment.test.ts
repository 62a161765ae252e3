import { expect, test } from "vitest";
import { parseDoc } from "../../src/read/comments/doc-comment.js";

function read(owner, body) {
  const text = `/** ${body.replaceAll("\n", "\n * ")} */`;
  const { description, tags } = parseDoc(
    text,
    { pos: 0, end: text.length },
    owner,
  );
  return [
    description,
    ...tags.map(({ name, value, meant }) =>
      meant ? `${name}?${meant}` : `${name}=${value}`,
    ),
  ];
}

test.each([
  ["@minimum: 1", ["", "minimum=1"]],
  ["@minimum(1) @maximum=2", ["", "minimum=1", "maximum=2"]],
  ["@integer, @minimum 1", ["", "integer=", "minimum=1"]],
  [
    "@minimum 1 @integer whole ones only",
    ["", "minimum=1", "integer=whole ones only"],
  ],
  ["@example 5 @minimum 1", ["", "example=5", "minimum=1"]],
  ["@hidden.", ["", "hidden="]],
  ["@min_length 1", ["", "min_length?minLength"]],
  ["Old. @deprecated use b instead", ["Old.", "deprecated=use b instead"]],
  ["Id. @readonly", ["Id.", "readonly="]],
  [
    "Ask @sam-lee, or see @format, below",
    ["Ask @sam-lee, or see @format, below"],
  ],
])("on a value: %j", (body, expected) => {
  expect(read("value", body)).toEqual(expected);
});

test.each([
  [
    "@destructive @approval as money moves",
    ["", "destructive=", "approval=as money moves"],
  ],
  ["@approval: required", ["", "approval=required"]],
  ["@needsApproval", ["", "needsApproval?approval"]],
  ["@read-only", ["", "read-only?readonly"]],
  ["@example ```ts\nt()\n```\n@approval", ["", "example=```ts", "approval="]],
  ["~~~\n@readonly\n~~~", ["~~~\n@readonly\n~~~"]],
  ['@example\n{"q": "a @readonly"}', ["", "example="]],
  [
    "@param n @integer how many there are",
    ["", "param=n", "integer=how many there are"],
  ],
])("on a tool: %j", (body, expected) => {
  expect(read("tool", body)).toEqual(expected);
});

test("a banner's stars are no text", () => {
  const text = "/***** Does it. @tool go *****/";
  expect(parseDoc(text, { pos: 0, end: text.length }, "tool")).toMatchObject({
    description: "Does it.",
    tags: [{ name: "tool", value: "go" }],
  });
});
