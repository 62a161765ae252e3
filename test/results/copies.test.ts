import { describe, expect, test } from "vitest";
import { content } from "../../templates/runtime/results/content.js";
import { succeeded } from "../../templates/runtime/results/result.js";
import { renderResult } from "../../templates/runtime/results/text.js";

const USER = { properties: { name: "scalar" }, hidden: ["hash"] };
const table = new Map([["tool", { result: USER }]]);
const resultOf = (value, limits) =>
  succeeded({ id: "1", name: "tool" }, value, USER, limits);
const user = (name = "A") => ({ name, hash: "secret" });

describe.each([
  ["JSON", (result) => JSON.parse(JSON.stringify(result))],
  ["a clone", structuredClone],
  ["a spread", (result) => ({ ...result })],
])("a result that went through %s", (_, copy) => {
  const image = {
    type: "image",
    mediaType: "image/png",
    data: new Uint8Array([255]),
  };

  test.each([
    ["an object", user()],
    ["text", "Sunny"],
    ["blank text", " "],
    ["nothing", undefined],
    ["null", null],
    ["content", content("Sales", image)],
    ["a cut text", user("A".repeat(300_000))],
  ])("is sent as before: %s", (_kind, value) => {
    const result = resultOf(value);
    expect(renderResult(table, copy(result))).toEqual(
      renderResult(table, result),
    );
    expect(copy(result).value).toBeUndefined();
  });
});

test("a value that the caller built or replaced is projected", () => {
  const changed = resultOf(user());
  expect(changed.output).toEqual({ name: "A" });
  const spread = { ...changed, value: user("B") };
  changed.value = user("B");
  const built = { id: "1", name: "tool", ok: true, value: user("B") };
  expect(
    [changed, spread, built].map((each) => renderResult(table, each).text),
  ).toEqual(Array(3).fill('{"name":"B"}'));
  expect(changed.output).toEqual({ name: "B" });
});

test("the output is made only when it is read, and once", () => {
  let reads = 0;
  const result = resultOf({
    get name() {
      return ++reads;
    },
  });
  expect(reads).toBe(0);
  expect([result.output, result.output]).toEqual([{ name: 1 }, { name: 1 }]);
});

test("a getter may read another result's output", () => {
  const inner = resultOf(user("é"));
  const outer = resultOf({
    get name() {
      return `${inner.output.name}!`;
    },
  });
  expect(outer.output).toEqual({ name: "é!" });
});
