import fc from "fast-check";
import { expect, test } from "vitest";
import { accumulate, frozen, loadShop } from "./shop.js";

const { openai } = await loadShop();
const _ = undefined;
const chunk = (delta, finish_reason = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});
const piece = (index, id, name, args) =>
  chunk({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
const finish = (chunks, onEvent = _) =>
  accumulate(openai, [...chunks, chunk({}, "tool_calls")], onEvent);

const FIND = "find_order";
const [ONE, TWO] = ['{"id":"1"}', '{"id":"2"}'];
const FIRST = [FIND + ONE];
const BOTH = [FIND + ONE, FIND + TWO];

test.each([
  [
    "no index",
    [
      [_, "a", FIND, ONE],
      [_, "b", FIND, TWO],
    ],
    BOTH,
  ],
  [
    "one index",
    [
      [0, "a", FIND, ONE],
      [0, "b", FIND, TWO],
    ],
    BOTH,
  ],
  [
    "one id",
    [
      [0, "a", FIND, ONE],
      [1, "a", FIND, TWO],
    ],
    BOTH,
  ],
  [
    "one id and no index",
    [
      [_, "a", FIND, ONE],
      [_, "a", FIND, TWO],
    ],
    BOTH,
  ],
  [
    "no id and no index",
    [
      [_, _, FIND, ONE],
      [null, "null", FIND, TWO],
    ],
    BOTH,
  ],
  [
    "blank ids on one index",
    [
      [0, "", FIND, ""],
      [0, "", "", ONE],
      [0, "", FIND, ""],
      [0, "", "", TWO],
    ],
    BOTH,
  ],
  [
    "calls interleaved by index",
    [
      [0, "a", FIND, '{"id"'],
      [1, "b", FIND, '{"id"'],
      [0, _, _, ':"1"}'],
      [1, _, _, ':"2"}'],
    ],
    BOTH,
  ],
  [
    "calls interleaved by id",
    [
      [0, "a", FIND, '{"id"'],
      [0, "b", FIND, '{"id"'],
      [0, "a", _, ':"1"}'],
      [0, "b", _, ':"2"}'],
    ],
    BOTH,
  ],
  [
    "calls interleaved under one id",
    [
      [0, "a", FIND, '{"id"'],
      [1, "a", FIND, '{"id"'],
      [0, "a", _, ':"1"}'],
      [1, "a", _, ':"2"}'],
    ],
    BOTH,
  ],
  [
    "an id for each fragment",
    [
      [0, "a", FIND, '{"id"'],
      [0, "b", _, ':"1"}'],
      [0, "c", _, ""],
    ],
    FIRST,
  ],
  [
    "an index for each fragment",
    [
      [0, "a", FIND, '{"id"'],
      [1, _, _, ':"1"}'],
      [2, _, _, ""],
    ],
    FIRST,
  ],
  [
    "a name in pieces",
    [
      [0, "a", "find", ""],
      [0, _, "_order", ""],
      [0, _, _, ONE],
    ],
    FIRST,
  ],
  [
    "a name that grows",
    [
      [0, "a", "find", ""],
      [0, _, FIND, ONE],
    ],
    FIRST,
  ],
  [
    "a name after the arguments",
    [
      [0, "a", _, ONE],
      [0, _, FIND, _],
    ],
    FIRST,
  ],
  [
    "a name again at the end",
    [
      [0, "", FIND, ONE],
      [0, "", FIND, ""],
    ],
    FIRST,
  ],
  [
    "an id at the end",
    [
      [0, _, FIND, ONE],
      [0, "a", _, ""],
    ],
    FIRST,
  ],
  ["arguments as an object", [[0, "a", FIND, { id: "1" }]], FIRST],
  [
    "two tools without arguments",
    [
      [_, _, "read_policy", ""],
      [_, _, "clear_notes", ""],
    ],
    ["read_policy", "clear_notes"],
  ],
  [
    "a call without arguments, then the same",
    [
      [0, "a", "read_policy", ""],
      [0, "b", "read_policy", ""],
    ],
    ["read_policy", "read_policy"],
  ],
  [
    "a call sent twice, which must not run twice",
    [
      [0, "a", FIND, ONE],
      [0, "a", FIND, ONE],
    ],
    [FIND + ONE + ONE],
  ],
])("a stream with %s", (_fault, fragments, expected) => {
  const started = [];
  const { calls, messages } = finish(
    fragments.map((fragment) => piece(...fragment)),
    ({ type, id }) => type === "call_start" && started.push(id),
  );
  expect(calls.map((call) => call.name + call.arguments)).toEqual(expected);
  const ids = calls.map((call) => call.id);
  expect([...new Set(started)]).toEqual(ids);
  expect(messages[0].tool_calls.map((call) => call.id)).toEqual(ids);
});

test("braces in a string never split a call whose name repeats", () => {
  const text = fc.string({ unit: fc.constantFrom("{", "}", '"', "\\", "x") });
  const property = fc.property(
    fc.array(text, { minLength: 1 }),
    fc.integer({ min: 1, max: 5 }),
    (ids, size) => {
      const sent = ids.map((id) => JSON.stringify({ id }));
      const pieces = sent.flatMap((json) =>
        json.match(new RegExp(`.{1,${size}}`, "g")),
      );
      const { calls } = finish(pieces.map((part) => piece(_, _, FIND, part)));
      expect(calls.map((call) => call.arguments)).toEqual(sent);
    },
  );
  fc.assert(property, { seed: 5 });
});

test("a server's own fields go back", () => {
  const extra_content = { google: { thought_signature: "c2ln" } };
  const detail = (fields) => ({
    reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }],
  });
  const { messages } = finish([
    chunk({
      reasoning_content: "Let me",
      ...detail({ text: "Let me" }),
    }),
    chunk({
      reasoning_content: " look.",
      ...detail({ text: " look.", signature: "s" }),
    }),
    chunk({
      reasoning_content: null,
      tool_calls: [
        {
          index: 0,
          id: "a",
          extra_content,
          function: { name: FIND, arguments: ONE },
        },
      ],
    }),
  ]);
  expect(messages).toEqual([
    {
      role: "assistant",
      content: null,
      reasoning_content: "Let me look.",
      ...detail({ text: "Let me look.", signature: "s" }),
      tool_calls: [
        {
          id: "a",
          type: "function",
          extra_content,
          function: { name: FIND, arguments: ONE },
        },
      ],
    },
  ]);
});

test("content in parts keeps its reasoning out of the text", () => {
  const thinking = {
    type: "thinking",
    thinking: [{ type: "text", text: "Hm." }],
  };
  const turn = finish([
    chunk({ content: [thinking] }),
    chunk({ content: "Yes." }),
  ]);
  expect(turn.text).toBe("Yes.");
  expect(turn.messages[0].content).toEqual([
    thinking,
    { type: "text", text: "Yes." },
  ]);
});

test("`stop` with a cut call runs none of the turn's calls", () => {
  const turn = accumulate(openai, [
    piece(0, "a", FIND, ONE),
    piece(1, "b", FIND, '{"id":"2'),
    chunk({}, "stop"),
  ]);
  expect(turn).toMatchObject({
    stop: "truncated",
    calls: [{ truncated: true }, { truncated: true }],
  });
});

test("only the first choice counts", () => {
  const other = {
    choices: [{ index: 1, delta: { content: "No." }, finish_reason: "length" }],
  };
  expect(
    accumulate(openai, [
      { choices: [] },
      other,
      chunk({ content: "Yes." }, "stop"),
    ]),
  ).toMatchObject({ text: "Yes.", stop: "end" });
});

test("a custom tool's call goes back as it came, and gets an answer", () => {
  const message = {
    role: "assistant",
    tool_calls: [
      { id: "a", type: "custom", custom: { name: "sql", input: "select 1" } },
    ],
  };
  const turn = openai.parseResponse(
    frozen({ choices: [{ message, finish_reason: "tool_calls" }] }),
  );
  expect([turn.messages, turn.calls]).toEqual([
    [message],
    [{ id: "a", name: "sql", arguments: "select 1" }],
  ]);
});

test("a refusal and an error chunk outrank the finish reason", () => {
  expect(finish([chunk({ refusal: "No." })])).toMatchObject({
    stop: "refused",
    text: "No.",
    messages: [{ content: "No." }],
  });
  expect(
    finish([piece(0, "a", FIND, ONE), { error: { message: "Overloaded" } }]),
  ).toMatchObject({
    stop: "error",
    reason: "Overloaded",
    calls: [{ truncated: true }],
  });
});

test("arguments too deep to send stay out of the history as a value", () => {
  const deep = `{"id":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  const [call] = finish([piece(0, "a", FIND, deep)]).messages[0].tool_calls;
  expect(JSON.parse(call.function.arguments)).toEqual({
    unusable_arguments: deep,
  });
});
