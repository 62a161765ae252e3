import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { content } from "../../templates/runtime/results/content.js";
import { jsonOf, renderResult } from "../../templates/runtime/results/text.js";

const render = (value, { projection, maxResultLength } = {}) =>
  renderResult(
    new Map([["tool", { result: projection }]]),
    { id: "1", name: "tool", ok: true, value },
    { maxResultLength },
  );
const fail = () => {
  throw new Error("secret");
};

describe("values", () => {
  const cycle = { n: 1 };
  cycle.self = cycle;
  const shared = [1];

  test.each([
    ["text", "18°C", "18°C"],
    ["blank text", " ", '" "'],
    ["nothing", undefined, "The call finished and returned nothing."],
    ["null", null, "null"],
    ["a bigint", [10n ** 20n], '["100000000000000000000"]'],
    ["a Date", [new Date(0)], '["1970-01-01T00:00:00.000Z"]'],
    ["a URL", new URL("https://example.com"), "https://example.com/"],
    ["bytes", [Buffer.from("hi"), new Uint8Array([255])], '["aGk=","/w=="]'],
    ["a Set in a Map", new Map([["k", new Set([1])]]), '{"k":[1]}'],
    ["object keys", new Map([[{ a: 1 }, 2]]), '[[{"a":1},2]]'],
    ["another realm's Map", runInNewContext("new Map([[1,2]])"), '{"1":2}'],
    ["NaN", [NaN, -Infinity], '["NaN","-Infinity"]'],
    ["an invalid Date", new Date(NaN), "Invalid Date"],
    ["what holds no data", [Promise.resolve(1)], '["[Promise]"]'],
    ["gaps", { a: undefined, f: fail, b: [undefined] }, '{"b":[null]}'],
    ["a cycle", cycle, '{"n":1,"self":"[Circular]"}'],
    ["a shared value", [shared, shared], "[[1],[1]]"],
    ["lone surrogates", { "\ud83c": "\udf4b🍋" }, '{"\ufffd":"\ufffd🍋"}'],
    ["a toJSON that throws", [{ toJSON: fail }, 1], '["[Unreadable]",1]'],
    ["__proto__", JSON.parse('{"__proto__":1}'), '{"__proto__":1}'],
    [
      "a getter that throws",
      Object.defineProperty({ a: 1 }, "b", { get: fail, enumerable: true }),
      '{"a":1,"b":"[Unreadable]"}',
    ],
    [
      "an error",
      Object.assign(new TypeError("Bad."), { headers: "secret" }),
      '{"name":"TypeError","message":"Bad."}',
    ],
  ])("%s", (_, value, text) => {
    expect(render(value).text).toBe(text);
  });

  test("a settled promise keeps its exception private", async () => {
    const exposed = Object.assign(new Error("No such order."), {
      expose: true,
    });
    const reasons = [new Error("secret"), exposed, "fraud"];
    const settled = Promise.allSettled(reasons.map((r) => Promise.reject(r)));
    expect(jsonOf(render(await settled)).map(({ reason }) => reason)).toEqual([
      "It failed.",
      { name: "Error", message: "No such order." },
      "It failed.",
    ]);
  });

  test("too deep for the stack", () => {
    let list = {};
    for (let i = 0; i < 100_000; i++) list = { next: list };
    expect(render(list).text).toContain('"next":"[Too deep]"');
  });
});

describe("the length limit", () => {
  test("cuts exactly where JSON.stringify's text passes it", () => {
    const values = fc.array(fc.jsonValue());
    const property = fc.property(values, fc.nat(80), (value, limit) => {
      const whole = JSON.stringify(value);
      const note = `\n[Cut: the result is over ${limit} characters.]`;
      expect(render(value, { maxResultLength: limit }).text).toBe(
        whole.length > limit ? whole.slice(0, limit) + note : whole,
      );
    });
    fc.assert(property, { seed: 8, numRuns: 1000 });
  });

  test("splits no surrogate pair", () => {
    const { text } = render("🍋🍋", { maxResultLength: 3 });
    expect(text).toMatch(/^🍋\n\[Cut/);
  });

  test("bounds the work on a graph that doubles at each level", () => {
    let graph = { secret: 1 };
    for (let i = 0; i < 200; i++) graph = { a: graph, b: graph };
    const node = { hidden: ["secret"], rest: () => node };
    const rendered = render(graph, { projection: node });
    expect(rendered.text.length).toBeLessThan(200_100);
    expect(jsonOf(rendered)).toBe(rendered.text);
  });
});

describe("content()", () => {
  const image = { type: "image", mediaType: "image/png" };

  test("gives parts, and text that says what it leaves out", () => {
    const { parts, text } = render(
      content(" ", { ...image, data: new Uint8Array([255]) }, "Sales", {
        type: "document",
        title: "Policy",
        text: "30 days.",
      }),
    );
    expect(parts.map(({ type }) => type)).toEqual([
      "image",
      "text",
      "document",
    ]);
    expect(parts[0].data).toBe("/w==");
    expect(text).toMatch(/image\/png.*left out[^]*Sales\n\nPolicy\n30 days\./);
  });

  test("shares the length limit among its texts", () => {
    const { parts } = render(content("abc", "def", "ghi"), {
      maxResultLength: 4,
    });
    expect(parts.map(({ text }) => text)).toEqual([
      "abc",
      "d\n[Cut: the result is over 4 characters.]",
    ]);
  });

  test("is never empty", () => {
    expect(render(content()).parts[0].text).toMatch(/returned nothing/);
  });

  test("cannot be imitated by data", () => {
    expect(render({ parts: [{ ...image, data: "" }] }).parts).toBeUndefined();
  });
});
