import { describe, expect, test } from "vitest";
import { labeller } from "../../templates/runtime/dispatch/labels.js";
import { accumulate, frozen, loadShop } from "./shop.js";
import { call, calling, saying, WIRES } from "./wires/index.js";

const out = await loadShop();
const CLAUDE = {
  tool_calls: "tool_use end_turn",
  truncated: "max_tokens model_context_window_exceeded",
};
const STOPS = {
  openai: {
    tool_calls: "tool_calls stop",
    truncated: "length model_length",
    refused: "content_filter",
    error: "error abort",
  },
  "openai-responses": {
    tool_calls: "completed",
    truncated: "incomplete",
    error: "failed cancelled queued in_progress",
  },
  anthropic: {
    ...CLAUDE,
    refused: "refusal",
    paused: "pause_turn compaction",
    error: "schema_enforcement_failed",
  },
  gemini: {
    tool_calls: "STOP",
    truncated: "MAX_TOKENS",
    refused:
      "SAFETY RECITATION BLOCKLIST PROHIBITED_CONTENT SPII IMAGE_SAFETY LANGUAGE MODEL_ARMOR",
    paused: "CONTINUATION",
    error:
      "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL MISSING_THOUGHT_SIGNATURE TOO_MANY_TOOL_CALLS OTHER",
  },
  "gemini-interactions": {
    tool_calls: "requires_action completed",
    truncated: "incomplete budget_exceeded",
    paused: "requires_continuation",
    error: "failed cancelled",
  },
  bedrock: {
    ...CLAUDE,
    refused: "guardrail_intervened content_filtered",
    error: "malformed_tool_use malformed_model_output",
  },
};

describe.each(Object.entries(STOPS))("%s", (id, stops) => {
  const wire = WIRES[id];
  const reasons = Object.entries(stops).flatMap(([stop, list]) =>
    list.split(" ").map((reason) => [reason, stop]),
  );

  test.each([...reasons, ["constructor", "error"]])(
    "a call that ends with %s is %s",
    (reason, stop) => {
      const reply = { calls: [call("a", "clear_notes")], stop: reason };
      const { body, ending } = wire.events(reply);
      for (const turn of [
        out[id].parseResponse(frozen(wire.whole(reply))),
        accumulate(out[id], [...body, ...ending]),
      ]) {
        expect(turn.stop).toBe(stop);
        expect(turn.calls.map(({ truncated = false }) => truncated)).toEqual([
          stop !== "tool_calls",
        ]);
      }
    },
  );

  test("a stream cut anywhere never runs, even if its turn is appended by hand", async () => {
    const { body } = wire.events(
      calling(call("a", "clear_notes", { topic: "tea" })),
    );
    const ran = [];
    for (let length = 0; length <= body.length; length++) {
      const turn = accumulate(out[id], body.slice(0, length));
      expect(turn.stop).toBe("truncated");
      const request = wire.request([wire.prompt("Hello"), ...turn.messages]);
      await out[id].run({
        client: () => wire.whole(saying("Done.")),
        request,
        context: { shop: { ran } },
      });
    }
    expect(ran).toEqual([]);
  });
});

test.each([
  ["max_messages", "truncated"],
  ["reasoning_deadline_exceeded", "truncated"],
  ["steered", "truncated"],
  ["content_filter", "refused"],
])("a response that is incomplete for %s is %s", (reason, stop) => {
  const response = {
    status: "incomplete",
    incomplete_details: { reason },
    output: [],
  };
  expect(out["openai-responses"].parseResponse(response).stop).toBe(stop);
});

test.each([
  ["openai-responses", { type: "error", message: "Busy" }, "Busy"],
  ["anthropic", { type: "error", error: { message: "Busy" } }, "Busy"],
  ["gemini", { error: { message: "Busy" } }, "Busy"],
  [
    "gemini-interactions",
    { event_type: "error", error: { message: "Busy" } },
    "Busy",
  ],
  ["bedrock", { throttlingException: {} }, "throttlingException"],
])("an error event of %s spoils the turn", (id, event, reason) => {
  const { body, ending } = WIRES[id].events(calling(call("a", "clear_notes")));
  expect(accumulate(out[id], [...body, event, ...ending])).toMatchObject({
    stop: "error",
    reason,
    calls: [{ truncated: true }],
  });
});

describe("openai-responses", () => {
  const item = {
    type: "function_call",
    call_id: "a",
    name: "clear_notes",
    arguments: "{}",
  };

  test("takes a call once, and drops fields that input may not have", () => {
    const turn = accumulate(out["openai-responses"], [
      {
        type: "response.output_item.added",
        output_index: 0,
        item: { ...item, arguments: "" },
      },
      {
        type: "response.completed",
        response: {
          output: [
            { type: "reasoning" },
            { ...item, created_by: "x", parsed_arguments: {} },
          ],
        },
      },
    ]);
    expect([turn.calls, turn.messages]).toEqual([
      [{ id: "a", name: "clear_notes", arguments: "{}" }],
      [item],
    ]);
  });

  test("heeds an item's own status and a refusal", () => {
    const stopOf = (only) =>
      out["openai-responses"].parseResponse({
        status: "completed",
        output: [only],
      }).stop;
    expect(stopOf({ ...item, status: "incomplete" })).toBe("truncated");
    expect(
      stopOf({
        type: "message",
        content: [{ type: "refusal", refusal: "No." }],
      }),
    ).toBe("refused");
  });
});

describe("anthropic", () => {
  const start = (index, content_block) => ({
    type: "content_block_start",
    index,
    content_block,
  });
  const delta = (index, delta) => ({
    type: "content_block_delta",
    index,
    delta,
  });
  const end = (stop_reason) => ({
    type: "message_delta",
    delta: { stop_reason },
  });
  const search = {
    type: "server_tool_use",
    id: "s",
    name: "web_search",
    input: {},
  };

  test("leaves the server's calls alone, and keeps citations", () => {
    const events = [
      start(0, { type: "text", text: "", citations: [] }),
      delta(0, { type: "citations_delta", citation: { cited_text: "tea" } }),
      delta(0, { type: "text_delta", text: "Tea." }),
      start(1, search),
      delta(1, { type: "input_json_delta", partial_json: '{"query":"tea"}' }),
    ];
    const text = {
      type: "text",
      text: "Tea.",
      citations: [{ cited_text: "tea" }],
    };
    const paused = accumulate(out.anthropic, [...events, end("pause_turn")]);
    expect([paused.calls, paused.messages[0].content]).toEqual([
      [],
      [text, { ...search, input: { query: "tea" } }],
    ]);
    expect(
      accumulate(out.anthropic, [...events, end("max_tokens")]).messages[0]
        .content,
    ).toEqual([text]);
  });

  test("forgets a block that the server takes back", () => {
    const turn = accumulate(out.anthropic, [
      start(0, { type: "tool_use", id: "a", name: "clear_notes", input: {} }),
      { type: "content_block_stop", index: 0, incomplete: true },
      start(0, { type: "text", text: "No need." }),
      end("end_turn"),
    ]);
    expect(turn).toMatchObject({
      stop: "end",
      calls: [],
      messages: [{ content: [{ text: "No need." }] }],
    });
  });

  test("a toolset's member is not the catalog's tool", async () => {
    const content = [
      {
        type: "tool_use",
        id: "a",
        name: "clear_notes",
        toolset_name: "browser",
        input: {},
      },
    ];
    const turn = out.anthropic.parseResponse({
      content,
      stop_reason: "tool_use",
    });
    expect(turn.messages[0].content).toEqual(content);
    expect((await out.dispatch(turn.calls[0])).error.kind).toBe("unknown_tool");
  });
});

describe("gemini", () => {
  const chunk = (parts, finishReason = undefined) => ({
    candidates: [{ content: { parts }, finishReason }],
  });
  const args = (...partialArgs) =>
    chunk([{ functionCall: { partialArgs, willContinue: true } }]);
  const open = chunk([
    {
      functionCall: { name: "find_order", willContinue: true },
      thoughtSignature: "s",
    },
  ]);
  const close = chunk([{ functionCall: {} }], "STOP");

  test("builds arguments that stream by path", () => {
    const labels = [];
    const turn = accumulate(
      out.gemini,
      [
        open,
        args({ jsonPath: "$.id", stringValue: "A", willContinue: true }),
        args({ jsonPath: "$.id", stringValue: "1" }),
        args(
          { jsonPath: "$.lines[0]['it\\'s']", numberValue: 0 },
          { jsonPath: "$.lines[1]", nullValue: "NULL_VALUE" },
        ),
        args({ jsonPath: "$.__proto__.paid", boolValue: false }),
        close,
      ],
      ({ label }) => labels.push(label),
    );
    const [part] = turn.messages[0].parts;
    expect(JSON.stringify(part)).toBe(
      `{"functionCall":{"name":"find_order","args":{"id":"A1","lines":[{"it's":0},null],"__proto__":{"paid":false}}},"thoughtSignature":"s"}`,
    );
    expect(labels.slice(0, 3)).toEqual([
      "Finding order …",
      "Finding order A",
      "Finding order A1",
    ]);
  });

  test("a call left open, or a path that skips, does not run", () => {
    expect(accumulate(out.gemini, [open, chunk([], "STOP")]).stop).toBe(
      "truncated",
    );
    expect(
      accumulate(out.gemini, [
        open,
        args({ jsonPath: "$.a[999999999]", numberValue: 1 }),
        close,
      ]).stop,
    ).toBe("error");
  });

  test("joins text, but not with thoughts or a signature", () => {
    const parts = [
      { text: "Hm", thought: true },
      { text: "Te" },
      { text: "a." },
      { text: "", thoughtSignature: "s" },
    ];
    const turn = accumulate(out.gemini, [
      ...parts.map((part) => chunk([part])),
      chunk([], "STOP"),
    ]);
    expect([turn.text, turn.messages[0].parts]).toEqual([
      "Tea.",
      [parts[0], { text: "Tea." }, parts[3]],
    ]);
  });

  test("a blocked prompt is refused", () => {
    expect(
      out.gemini.parseResponse({ promptFeedback: { blockReason: "OTHER" } }),
    ).toMatchObject({ stop: "refused", messages: [] });
  });
});

test("gemini-interactions builds the steps of the server's tools, summaries and annotations", () => {
  const steps = [
    [
      { type: "thought" },
      { type: "thought_summary", content: { type: "text", text: "Hm." } },
    ],
    [
      { type: "google_search_call", id: "s" },
      {
        type: "google_search_call",
        arguments: { queries: ["tea"] },
        signature: "x",
      },
    ],
    [
      { type: "model_output" },
      { type: "text", text: "Tea." },
      { type: "text_annotation_delta", annotations: [{ url: "u" }] },
    ],
  ];
  const turn = accumulate(out["gemini-interactions"], [
    ...steps.flatMap(([step, ...deltas], index) => [
      { event_type: "step.start", index, step },
      ...deltas.map((delta) => ({ event_type: "step.delta", index, delta })),
    ]),
    {
      event_type: "interaction.completed",
      interaction: { status: "completed" },
    },
  ]);
  expect([turn.stop, ...turn.messages]).toEqual([
    "end",
    { type: "thought", summary: [{ type: "text", text: "Hm." }] },
    {
      type: "google_search_call",
      id: "s",
      arguments: { queries: ["tea"] },
      signature: "x",
    },
    {
      type: "model_output",
      content: [{ type: "text", text: "Tea.", annotations: [{ url: "u" }] }],
    },
  ]);
});

test("bedrock builds reasoning, the server's calls and citations", () => {
  const toolUse = { toolUseId: "s", name: "code", type: "server_tool_use" };
  const blocks = [
    [
      undefined,
      { reasoningContent: { text: "Hm." } },
      { reasoningContent: { signature: "x" } },
    ],
    [{ toolUse }, { toolUse: { input: '{"code":"1"}' } }],
    [{ toolResult: { toolUseId: "s" } }, { toolResult: [{ text: "1" }] }],
    [undefined, { citation: { title: "Returns" } }, { text: "30 days." }],
  ];
  const turn = accumulate(out.bedrock, [
    ...blocks.flatMap(([start, ...deltas], contentBlockIndex) => [
      ...(start ? [{ contentBlockStart: { contentBlockIndex, start } }] : []),
      ...deltas.map((delta) => ({
        contentBlockDelta: { contentBlockIndex, delta },
      })),
    ]),
    { messageStop: { stopReason: "end_turn" } },
  ]);
  expect([turn.stop, ...turn.messages[0].content]).toEqual([
    "end",
    { reasoningContent: { reasoningText: { text: "Hm.", signature: "x" } } },
    { toolUse: { ...toolUse, input: { code: "1" } } },
    { toolResult: { toolUseId: "s", content: [{ text: "1" }] } },
    {
      citationsContent: {
        content: [{ text: "30 days." }],
        citations: [{ title: "Returns" }],
      },
    },
  ]);
  expect(
    out.bedrock.parseResponse({
      output: { message: turn.messages[0] },
      stopReason: "end_turn",
    }),
  ).toEqual(turn);
});

describe("labels", () => {
  test.each([
    [{}, "…"],
    [{ a: { b: null } }, "…"],
    [{ a: { b: 0 } }, "0"],
    [{ a: { value: { b: { value: "strict" } } } }, "strict"],
    [{ a: { b: [1, 2, 3, 4, 5, 6] } }, "1, 2, 3, 4, 5, …"],
    [{ a: { b: "red\u001b[31m\nline" } }, "red [31m line"],
    [{ a: { b: `x${"🍋".repeat(50)}` } }, `x${"🍋".repeat(39)}…`],
  ])("%j shows as %s", (args, shown) => {
    expect(labeller("See {a.b}!")(args)).toBe(`See ${shown}!`);
  });

  test("a value past the limit is never read again", () => {
    const label = labeller("{text}");
    let reads = 0;
    const args = {
      get text() {
        return "x".repeat(50 * ++reads);
      },
    };
    for (let update = 0; update < 10; update++) label(args);
    expect(reads).toBe(2);
  });
});
