// Where real traffic departs from the official shapes, and the providers' own rules.
import { describe, expect, test } from "vitest";
import { scriptedClient } from "../../src/testing/index.js";
import { frozen, loadShop, PROVIDERS } from "./shop.js";
import { call, calling, saying, WIRES } from "./wires/index.js";

const out = await loadShop();
const FIND = call("a", "find_order", { id: "A1" });
const DONE = saying("Done.");

/** Runs against replies in order: neutral ones, whole bodies, lists of events, or errors. */
async function play(id, replies, { request = {}, ...options } = {}) {
  const [bodies, ran, events] = [[], [], []];
  const client = async (body) => {
    const reply = replies[bodies.push(structuredClone(body)) - 1];
    if (reply instanceof Error) throw reply;
    return frozen(reply.calls ? WIRES[id].whole(reply) : reply);
  };
  const outcome = await out[id].run({
    client,
    request: frozen({ ...WIRES[id].request(), ...request }),
    context: { shop: { ran } },
    onEvent: (event) => events.push(structuredClone(event)),
    ...options,
  });
  return { ...outcome, bodies, ran, events };
}

function streamed(id, reply) {
  const { body, ending } = WIRES[id].events(reply);
  return [...body, ...ending];
}

const chunk = (delta, finish_reason = null, index = 0) => ({
  choices: [{ index, delta, finish_reason }],
});
const fragment = (args, name = undefined) => ({
  tool_calls: [
    { index: 0, id: name && "a", function: { name, arguments: args } },
  ],
});

describe("runs share nothing", () => {
  class ApiError extends Error {
    #status = 401;
    code = "expired";
    get status() {
      return this.#status;
    }
    isRetryable() {
      return this.#status >= 500;
    }
  }

  test.each([
    [
      new ApiError("Expired", { cause: 1 }),
      { status: 401, code: "expired", cause: 1 },
    ],
    [Object.freeze(new ApiError("Expired")), { status: 401 }],
    [
      new DOMException("Expired", "TimeoutError"),
      { name: "TimeoutError", code: 23 },
    ],
  ])("each gets its own copy of %o", async (shared, fields) => {
    const before = Object.getOwnPropertyDescriptors(shared);
    const errors = await Promise.all(
      ["Ana", "Bo"].map((content) =>
        play("openai", [shared], {
          request: { messages: [{ role: "user", content }] },
        }).catch((error) => error),
      ),
    );
    expect(errors.map(({ messages }) => messages[0].content)).toEqual([
      "Ana",
      "Bo",
    ]);
    const [error] = errors;
    expect(error).toBeInstanceOf(shared.constructor);
    expect(error).toMatchObject({
      ...fields,
      message: "Expired",
      stack: shared.stack,
    });
    expect(Object.keys(error)).toEqual(Object.keys(shared));
    expect(error.isRetryable?.()).toBe(shared.isRetryable?.());
    error.message = "Changed";
    expect(Object.getOwnPropertyDescriptors(shared)).toEqual(before);
  });

  test.each(PROVIDERS)(
    "a client that edits its request leaves the catalog of %s alone",
    async (id) => {
      const before = structuredClone(out[id].tools);
      const scribble = (value) => {
        if (typeof value !== "object" || !value) return;
        Object.values(value).forEach(scribble);
        value.tenant = "Ana";
      };
      const client = (body) => {
        scribble((body.config ?? body.toolConfig ?? body).tools);
        return WIRES[id].whole(DONE);
      };
      await play(id, [], { client });
      expect(out[id].tools).toEqual(before);
    },
  );
});

test.each(["anthropic", "gemini", "gemini-interactions", "bedrock"])(
  "a function that changes its arguments leaves the history of %s alone",
  async (id) => {
    const middleware = [
      (made, next) => ((made.arguments.id = "changed"), next()),
    ];
    const client = scriptedClient(id, [
      { calls: [{ name: "find_order", arguments: { id: "A1" } }] },
      {},
    ]);
    const { messages } = await play(id, [], { client, middleware });
    expect(JSON.stringify(messages[1])).toContain("A1");
  },
);

test.each([
  [
    "anthropic",
    "content",
    { type: "tool_use", id: "a", name: "click", input: {} },
    { toolset_name: "browser" },
  ],
  [
    "openai-responses",
    "output",
    { type: "function_call", call_id: "a", name: "clear_notes" },
    { caller: { type: "program", caller_id: "p" } },
  ],
])(
  "a result on %s repeats where its call came from",
  async (id, key, item, origin) => {
    const reply = {
      ...WIRES[id].whole(calling(FIND)),
      [key]: [{ ...item, ...origin }],
    };
    const turn = out[id].parseResponse(reply);
    const results = await out.dispatchAll(turn.calls, {
      context: { shop: { ran: [] } },
    });
    const request = WIRES[id].request([
      WIRES[id].prompt("Hi"),
      ...turn.messages,
    ]);
    const resumed = await play(id, [DONE], { request });
    for (const answer of [
      out[id].formatResults(results)[0],
      resumed.messages[2],
    ])
      expect(answer.content?.[0] ?? answer).toMatchObject(origin);
  },
);

describe("how a turn ends", () => {
  test.each(["eos", "eos_token", "end", "end_turn", "stop_sequence", "STOP"])(
    "%s ends a chat answer, or whole calls",
    async (stop) => {
      const run = await play("openai", [
        { ...calling(FIND), stop },
        { ...DONE, stop },
      ]);
      expect([run.stop, run.ran, run.messages.length]).toEqual([
        "end",
        ["find A1"],
        4,
      ]);
      const cut = {
        ...calling(FIND, call("b", "clear_notes", '{"topic":"o')),
        stop,
      };
      expect(await play("openai", [cut])).toMatchObject({
        stop: "truncated",
        ran: [],
      });
    },
  );

  test.each([
    ["tool_call", "end", 1],
    ["function_call", "end", 1],
    [null, "end", 1],
    ["max_tokens", "truncated", 0],
    ["sensitive", "refused", 0],
  ])("a whole chat body with %s stops with %s", async (reason, stop, runs) => {
    const run = await play("openai", [
      { ...calling(FIND), stop: reason },
      DONE,
    ]);
    expect([run.stop, run.ran.length]).toEqual([stop, runs]);
  });

  describe.each(["anthropic", "bedrock"])("on %s", (id) => {
    test("whole calls run under end_turn", async () => {
      const turn = {
        ...calling(FIND, call("b", "clear_notes")),
        stop: "end_turn",
      };
      for (const reply of [turn, streamed(id, turn)])
        expect((await play(id, [reply, DONE])).ran).toEqual([
          "find A1",
          "clear all",
        ]);
    });

    test("calls that may be cut do not", async () => {
      const cut = (args, stop) => ({
        ...calling(call("b", "clear_notes", args)),
        stop,
      });
      const unclosed = streamed(id, cut("", "end_turn")).filter(
        (event) =>
          event.type !== "content_block_stop" && !event.contentBlockStop,
      );
      for (const reply of [
        streamed(id, cut('{"topic":"o', "end_turn")),
        cut("{}", "stop_sequence"),
        unclosed,
      ])
        expect(await play(id, [reply])).toMatchObject({
          stop: "truncated",
          ran: [],
        });
    });
  });
});

describe.each([
  ["openai", "tool_calls"],
  ["anthropic", "tool_use"],
  ["anthropic", "schema_enforcement_failed", FIND],
  ["bedrock", "tool_use"],
  ["bedrock", "malformed_tool_use", FIND],
  ["gemini", "MALFORMED_FUNCTION_CALL", FIND],
  ["gemini-interactions", "requires_action"],
])("a malformed or missing call: %s, %s", (id, stop, ...calls) => {
  const bad = { text: "One moment.", calls, stop };

  test("is asked for again with the same request", async () => {
    const replies = [bad, streamed(id, bad), calling(FIND), bad, DONE];
    const run = await play(id, replies, { choice: "required" });
    expect([run.text, run.ran, run.usage.output]).toEqual([
      "Done.",
      ["find A1"],
      100,
    ]);
    expect(run.results[0].id).toBe("a");
    expect(run.bodies[2]).toEqual(run.bodies[0]);
    expect(JSON.stringify(run.messages)).not.toContain(bad.text);
  });

  test.each([
    [20, 3],
    [2, 2],
  ])(
    "with maxTurns %i, is an error after %i requests",
    async (maxTurns, sent) => {
      const run = await play(id, Array(4).fill(bad), { maxTurns });
      expect([run.stop, run.bodies.length, run.ran]).toEqual([
        "error",
        sent,
        [],
      ]);
      expect(run.reason).toContain(stop);
    },
  );
});

describe("chat", () => {
  test("a call that the server refuses with status 400 is asked for again", async () => {
    const refusal = Object.assign(new Error("Bad call"), {
      code: "tool_use_failed",
    });
    expect((await play("openai", [refusal, refusal, DONE])).text).toBe("Done.");
    await expect(
      play("openai", [refusal, refusal, refusal, DONE]),
    ).rejects.toThrow("Bad call");
  });

  test("calls in a later choice join a first that stops for them", async () => {
    const choice = (reply) => WIRES.openai.whole(reply).choices[0];
    const second = { ...choice(calling(FIND)), index: 1 };
    const whole = (stop) => ({
      choices: [choice({ ...saying("Hm."), stop }), second],
    });
    const stream = (reason) => [
      chunk({ content: "Hm." }),
      chunk(fragment('{"id":', "find_order"), null, 1),
      chunk({}, "tool_calls"),
      chunk(fragment('"A1"}'), reason, 1),
    ];
    for (const reply of [whole("calls"), stream("tool_calls")]) {
      const { ran, messages } = await play("openai", [reply, DONE]);
      expect([ran, messages[1].content]).toEqual([["find A1"], "Hm."]);
    }
    for (const reply of [whole("end"), stream("length")])
      expect((await play("openai", [reply])).ran).toEqual([]);
  });

  test.each([
    [["{}", '{"id":', '"A1"}']],
    [["{", " }", ' {"id":"A1"}']],
    [['{}{"id":"A1"}']],
  ])("empty braces before the arguments are dropped: %j", async (pieces) => {
    const stream = [
      chunk(fragment("", "find_order")),
      ...pieces.map((piece) => chunk(fragment(piece))),
      chunk({}, "tool_calls"),
    ];
    const { ran, events } = await play("openai", [stream, DONE]);
    expect(ran).toEqual(["find A1"]);
    expect(events.findLast(({ partial }) => partial).partial).toEqual({
      id: "A1",
    });
  });

  test("a channel token after the name is dropped", async () => {
    const glued = calling({ ...FIND, name: "find_order<|channel|>commentary" });
    expect(
      (await play("openai", [streamed("openai", glued), DONE])).ran,
    ).toEqual(["find A1"]);
  });

  test("a stream's own fields do not go back", async () => {
    const stream = [
      chunk({ channel: "final", reasoning: "Hm.", content: "Hi" }, "stop"),
    ];
    expect((await play("openai", [stream])).messages[1]).toEqual({
      role: "assistant",
      reasoning: "Hm.",
      content: "Hi",
    });
  });

  test("a whole reply's message outranks its delta", async () => {
    const choices = [
      {
        delta: { content: "" },
        message: { content: "Hi" },
        finish_reason: "stop",
      },
    ];
    expect((await play("openai", [{ choices }])).text).toBe("Hi");
  });

  test.each([
    {
      reasoning: "Hm.",
      reasoning_details: [{ type: "reasoning.text", text: "Hm." }],
    },
    { reasoning_details: [{ type: "reasoning.summary", summary: "Hm." }] },
    {
      content: [
        { type: "thinking", thinking: [{ type: "text", text: "Hm." }] },
      ],
    },
  ])("reasoning is reported once from %j", async (delta) => {
    const { events } = await play("openai", [[chunk(delta, "stop")]]);
    expect(events).toEqual([{ type: "reasoning", text: "Hm." }]);
  });
});

describe("anthropic", () => {
  const attach = (fields = {}) => ({
    role: "user",
    content: [{ type: "document", ...fields }],
  });
  const citations = (body) =>
    JSON.stringify(body.messages).match(/(?<="enabled":)\w+/g);

  test.each([
    [{}, attach(), ["true", "true"]],
    [{ output_format: { type: "json_schema" } }, attach(), ["false"]],
  ])(
    "a message that was sent beside %j never changes",
    async (request, next, enabled) => {
      const first = await play(
        "anthropic",
        [calling(call("a", "read_policy")), DONE],
        { request },
      );
      const messages = [...first.messages, next];
      const [body] = (
        await play("anthropic", [DONE], { request: { messages } })
      ).bodies;
      expect(body.messages.slice(0, 3)).toEqual(first.bodies[1].messages);
      expect(citations(body)).toEqual(enabled);
    },
  );

  test.each([
    [{ thread: { type: "continue", previous_message_id: "m" } }, "thread"],
    [{ compaction: { type: "summarize" } }, "compaction"],
  ])("%j is refused before anything is sent", async (request, cause) => {
    await expect(play("anthropic", [], { request })).rejects.toThrow(cause);
  });

  test("compaction's tokens count", async () => {
    const reply = WIRES.anthropic.whole(DONE);
    reply.usage.iterations = [
      { type: "compaction", input_tokens: 1000, output_tokens: 50 },
      { ...reply.usage, type: "message" },
    ];
    expect((await play("anthropic", [reply])).usage).toMatchObject({
      input: 1100,
      output: 70,
    });
  });
});

describe("responses", () => {
  const id = "openai-responses";
  const reply = (...output) => ({ id: "r", status: "completed", output });
  const find = {
    type: "function_call",
    call_id: "a",
    name: "find_order",
    arguments: FIND.args,
  };
  const message = (text, phase) => ({
    type: "message",
    role: "assistant",
    phase,
    content: [{ type: "output_text", text }],
  });

  test.each([
    [
      { type: "custom_tool_call", call_id: "b" },
      { type: "custom_tool_call_output", call_id: "b" },
    ],
    [
      { type: "mcp_approval_request", id: "b" },
      { type: "mcp_approval_response", approval_request_id: "b" },
    ],
  ])("answers its own calls and stops at %j", async (open, answer) => {
    const first = await play(id, [reply(find, open)]);
    expect([first.stop, first.ran]).toEqual(["end", ["find A1"]]);
    const request = { input: [...first.messages, answer], conversation: "c" };
    const second = await play(id, [DONE], { request });
    expect(second.bodies[0].input).toEqual([first.messages.at(-1), answer]);
  });

  test("reads events that have no index, each item once", async () => {
    const turn = { ...calling(FIND, call("b", "clear_notes")), text: "Hm." };
    const events = streamed(id, turn).map((event) => ({
      ...event,
      output_index: undefined,
    }));
    const run = await play(id, [events, DONE]);
    expect(run.ran).toEqual(["find A1", "clear all"]);
    expect(run.messages).toEqual((await play(id, [turn, DONE])).messages);
  });

  test("a completed response with a cut call runs nothing", async () => {
    const cut = { ...find, call_id: "b", arguments: '{"id' };
    expect(await play(id, [reply(find, cut)])).toMatchObject({
      stop: "truncated",
      ran: [],
    });
  });

  test("goes on past calls that the server answers", async () => {
    const hosted = [
      { type: "web_search_call", id: "w" },
      { type: "shell_call", call_id: "s" },
      { type: "shell_call_output", call_id: "s" },
    ];
    expect((await play(id, [reply(...hosted, find), DONE])).text).toBe("Done.");
  });

  test("commentary and a program's output are no answer", async () => {
    const aside = message("Looking.", "commentary");
    const run = await play(id, [
      reply(aside),
      reply({ type: "program_output", call_id: "p" }),
      reply(aside, message("Done.", "final_answer")),
    ]);
    expect([run.stop, run.text, run.bodies[1].input[1]]).toEqual([
      "end",
      "Done.",
      aside,
    ]);
  });

  test.each([
    [{ store: false, include: ["a"] }, ["a", "reasoning.encrypted_content"]],
    [{ store: false, include: null }, undefined],
    [{}, undefined],
  ])("with %j, includes %j", async (request, include) => {
    expect((await play(id, [DONE], { request })).bodies[0].include).toEqual(
      include,
    );
  });
});

describe("gemini", () => {
  test.each([
    ["gemini", {}, undefined],
    [
      "gemini",
      {
        config: {
          toolConfig: { functionCallingConfig: { mode: "VALIDATED" } },
        },
      },
      "VALIDATED",
    ],
    ["gemini-interactions", {}, undefined],
    [
      "gemini-interactions",
      { generation_config: { tool_choice: "validated" } },
      "validated",
    ],
  ])(
    "%s relaxes a forced choice to the mode of %j",
    async (id, request, mode) => {
      const { bodies } = await play(id, [calling(FIND), DONE], {
        request,
        choice: "required",
      });
      const { config, generation_config } = bodies[1];
      expect(
        config?.toolConfig?.functionCallingConfig.mode ??
          generation_config?.tool_choice,
      ).toBe(mode);
    },
  );

  test("a malformed call is explained", async () => {
    const candidates = [
      { finishReason: "MALFORMED_FUNCTION_CALL", finishMessage: "No bracket" },
    ];
    expect(
      (await play("gemini", [{ candidates }], { maxTurns: 1 })).reason,
    ).toContain("No bracket");
  });

  test.each([
    [{}, "paused", false],
    [{ store: false }, undefined, true],
  ])("a continuation with %j names %s", async (request, previous, hasInput) => {
    const paused = {
      id: "paused",
      status: "requires_continuation",
      continuation_token: "t",
    };
    const [, body] = (
      await play("gemini-interactions", [paused, DONE], { request })
    ).bodies;
    expect([body.previous_interaction_id, "input" in body]).toEqual([
      previous,
      hasInput,
    ]);
  });
});

describe("bedrock", () => {
  test.each([
    ["us.amazon.nova-pro-v1:0", "error", /^The conversation/],
    ["meta.llama3-3-70b-instruct-v1:0", undefined, /^Error: The conversation/],
  ])(
    "%s gets a failure and the user's words apart",
    async (modelId, status, words) => {
      const paused = await play("bedrock", [
        calling(call("a", "refund", { cents: 1 })),
      ]);
      const messages = [...paused.messages, WIRES.bedrock.prompt("No, wait.")];
      const run = await play("bedrock", [DONE], {
        request: { modelId, messages },
      });
      const [, , results, ...rest] = run.bodies[0].messages;
      expect(rest.map(({ role }) => role)).toEqual(["assistant", "user"]);
      const [{ toolResult }] = results.content;
      expect([toolResult.status, toolResult.content[0].text]).toEqual([
        status,
        expect.stringMatching(words),
      ]);
      expect(run.messages).toHaveLength(5);
    },
  );

  test("Nova gets no cache point among its tools", async () => {
    const request = {
      modelId: "amazon.nova-lite-v1:0",
      system: [{ text: "Be brief." }],
    };
    const [body] = (await play("bedrock", [DONE], { request, cache: "5m" }))
      .bodies;
    expect(JSON.stringify(body.toolConfig)).not.toContain("cachePoint");
    expect(body.system.at(-1)).toHaveProperty("cachePoint");
  });
});

test.each([
  ["anthropic", /cache_control/g],
  ["bedrock", /cachePoint/g],
])(
  "cache marks the end of each request of %s, and not the history",
  async (id, mark) => {
    const run = await play(id, [calling(FIND), DONE], { cache: "5m" });
    const marks = (messages) =>
      messages.map((each) => JSON.stringify(each).match(mark)?.length ?? 0);
    expect([...run.bodies, run].map(({ messages }) => marks(messages))).toEqual(
      [[1], [0, 0, 1], [0, 0, 0, 0]],
    );
  },
);
