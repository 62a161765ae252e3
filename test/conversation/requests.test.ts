import { getEventListeners } from "node:events";
import { describe, expect, test } from "vitest";
import { frozen, loadShop, PROVIDERS } from "./shop.js";
import { call, calling, saying, WIRES } from "./wires/index.js";

const out = await loadShop();
const context = { shop: { ran: [] } };

/** Runs with a plain function as the client, and gives the bodies it was sent. */
async function send(
  id,
  fields,
  options = {},
  replies = [WIRES[id].whole(saying("Done."))],
) {
  const bodies = [];
  const client = async (body) => replies[bodies.push(body) - 1];
  const request = frozen({ ...WIRES[id].request(), ...fields });
  const outcome = await out[id].run({ client, request, context, ...options });
  return { ...outcome, bodies, body: bodies[0] };
}

describe("toolOptions", () => {
  const name = "refund";
  test.each([
    [
      "openai",
      {
        tool_choice: { type: "function", function: { name } },
        parallel_tool_calls: false,
      },
    ],
    [
      "openai-responses",
      { tool_choice: { type: "function", name }, parallel_tool_calls: false },
    ],
    [
      "anthropic",
      { tool_choice: { type: "tool", name, disable_parallel_tool_use: true } },
    ],
    [
      "gemini",
      {
        toolConfig: {
          functionCallingConfig: { mode: "ANY", allowedFunctionNames: [name] },
        },
      },
    ],
    [
      "gemini-interactions",
      {
        generation_config: {
          tool_choice: { allowed_tools: { mode: "any", tools: [name] } },
        },
      },
    ],
  ])("of %s", (id, fields) => {
    expect(
      out[id].toolOptions({ choice: { name }, parallel: false }),
    ).toStrictEqual({ tools: out[id].tools, ...fields });
  });

  test("of bedrock, which has no none", () => {
    const { toolOptions, tools } = out.bedrock;
    expect(toolOptions({ choice: { name } })).toStrictEqual({
      toolConfig: { tools, toolChoice: { tool: { name } } },
    });
    expect(() => toolOptions({ choice: "none" })).toThrow('no choice "none"');
  });

  test.each(PROVIDERS)("of %s refuse a choice that fits no tool", (id) => {
    const { toolOptions } = out[id];
    expect(
      toolOptions({ only: [], choice: "auto", parallel: false, cache: "5m" }),
    ).toStrictEqual({});
    for (const choice of ["required", "any", { name }]) {
      expect(() => toolOptions({ only: [], choice })).toThrow("fits no tool");
    }
  });
});

describe("the request's own tools", () => {
  test.each([
    [
      "anthropic",
      { type: "tool_search_tool_bm25", name: "tool_search_tool_bm25" },
    ],
    ["openai-responses", { type: "tool_search" }],
    ["gemini-interactions", { type: "tool_search" }],
  ])("let %s defer, if one is a tool search", async (id, search) => {
    const deferred = async (tools, options) =>
      (await send(id, { tools }, options)).body.tools
        .filter((tool) => tool.defer_loading)
        .map((tool) => tool.name);
    expect(await deferred([search])).toEqual(["read_policy"]);
    expect(await deferred([{ type: "web_search" }])).toEqual([]);
    expect(
      await deferred([search], { choice: { name: "read_policy" } }),
    ).toEqual([]);
  });

  test.each(PROVIDERS)("may repeat the catalog on %s", async (id) => {
    const fields = out[id].toolOptions();
    const { body } = await send(
      id,
      id === "gemini" ? { config: fields } : fields,
    );
    expect(body.config ?? body).toMatchObject(fields);
  });

  test("survive the Gemini SDK, which rewrites declarations", async () => {
    const tools = [
      { googleSearch: {} },
      {
        functionDeclarations: [
          { name: "mine", parameters: { type: "object" } },
        ],
      },
    ];
    const { body } = await send(
      "gemini",
      { config: { tools } },
      { only: ["refund"] },
    );
    const [search, { functionDeclarations }] = body.config.tools;
    expect([search, functionDeclarations.map(({ name }) => name)]).toEqual([
      tools[0],
      ["mine", "refund"],
    ]);
    expect(functionDeclarations.some(Object.isFrozen)).toBe(false);
  });
});

describe("cache", () => {
  const mark = (ttl) => ({ cache_control: { type: "ephemeral", ttl } });
  const marked = (...ttls) => [
    {
      role: "user",
      content: ttls.map((ttl) => ({ type: "text", text: "Hi", ...mark(ttl) })),
    },
  ];
  const ttls = (blocks) =>
    [blocks].flat().flatMap((block) => block.cache_control?.ttl ?? []);

  test.each([
    ["both", "1h", {}, ["1h"], ["1h"]],
    [
      "the system prompt when one place is left",
      "5m",
      { messages: marked("5m", "5m", "5m") },
      [],
      ["5m"],
    ],
    [
      "nothing when none is",
      "5m",
      { messages: marked("5m", "5m", "5m"), ...mark("5m") },
      [],
      [],
    ],
    [
      "for longer, before a long mark",
      "5m",
      { messages: marked("1h") },
      ["1h"],
      ["1h"],
    ],
    [
      "for less, after a short mark",
      "1h",
      { tools: [{ name: "mine", ...mark("5m") }] },
      ["5m"],
      ["5m"],
    ],
  ])("marks %s", async (_title, cache, fields, onTools, onSystem) => {
    const { body } = await send(
      "anthropic",
      { system: "Be brief.", ...fields },
      { cache },
    );
    expect([ttls(body.tools), ttls(body.system)]).toEqual([onTools, onSystem]);
  });

  test("never marks a deferred tool", async () => {
    const { body } = await send(
      "anthropic",
      { tools: [{ type: "tool_search_tool_regex" }] },
      { cache: "5m" },
    );
    expect(
      body.tools.filter((tool) => tool.cache_control).map(({ name }) => name),
    ).toEqual(["show_product"]);
  });

  test("adds cache points on bedrock", async () => {
    const { body } = await send(
      "bedrock",
      { system: [{ text: "Be brief." }] },
      { cache: "1h" },
    );
    const point = { cachePoint: { type: "default", ttl: "1h" } };
    expect([body.toolConfig.tools.at(-1), body.system.at(-1)]).toEqual([
      point,
      point,
    ]);
  });
});

describe("content", () => {
  const answer = async (id, name) =>
    out[id].formatResults(
      await out.dispatchAll([call("a", name)], { context }),
    )[0];
  const POLICY = "Returns (https://example.com/returns)\nWithin 30 days.";
  const citations = { enabled: true };

  test.each([
    [
      "openai",
      (message) => message.content,
      expect.stringContaining("An image (image/png) was left out"),
      POLICY,
    ],
    [
      "openai-responses",
      (item) => item.output,
      [
        { type: "input_text", text: "A teapot." },
        { type: "input_image", image_url: "data:image/png;base64,AQID" },
        {
          type: "input_file",
          filename: "Care guide.pdf",
          file_data: "data:application/pdf;base64,BAUG",
        },
      ],
      [{ type: "input_text", text: POLICY }],
    ],
    [
      "anthropic",
      (message) => message.content[0].content,
      [
        { type: "text", text: "A teapot." },
        {
          type: "image",
          source: { type: "base64", media_type: "image/png", data: "AQID" },
        },
        {
          type: "document",
          source: {
            type: "base64",
            media_type: "application/pdf",
            data: "BAUG",
          },
          title: "Care guide.pdf",
          citations,
        },
      ],
      [
        {
          type: "document",
          source: {
            type: "text",
            media_type: "text/plain",
            data: "Within 30 days.",
          },
          title: "Returns",
          context: "https://example.com/returns",
          citations,
        },
      ],
    ],
    [
      "gemini",
      ({ parts: [{ functionResponse }] }) => [
        functionResponse.response.output,
        ...(functionResponse.parts ?? []),
      ],
      [
        "A teapot.",
        { inlineData: { mimeType: "image/png", data: "AQID" } },
        { inlineData: { mimeType: "application/pdf", data: "BAUG" } },
      ],
      [POLICY],
    ],
    [
      "gemini-interactions",
      (step) => step.result,
      [
        { type: "text", text: "A teapot." },
        { type: "image", mime_type: "image/png", data: "AQID" },
        { type: "document", mime_type: "application/pdf", data: "BAUG" },
      ],
      [{ type: "text", text: POLICY }],
    ],
    [
      "bedrock",
      (message) => message.content[0].toolResult.content,
      [
        { text: "A teapot." },
        { image: { format: "png", source: { bytes: Uint8Array.of(1, 2, 3) } } },
        {
          document: {
            format: "pdf",
            name: "Care guide pdf (a 2)",
            source: { bytes: Uint8Array.of(4, 5, 6) },
          },
        },
      ],
      [
        {
          searchResult: {
            source: "https://example.com/returns",
            title: "Returns",
            content: [{ text: "Within 30 days." }],
            citations,
          },
        },
      ],
    ],
  ])("takes the form of %s", async (id, inner, product, policy) => {
    expect(inner(await answer(id, "show_product"))).toEqual(product);
    expect(inner(await answer(id, "read_policy"))).toEqual(policy);
  });

  test("a result with $ref goes to gemini as text", () => {
    const [{ parts }] = out.gemini.formatResults([
      { id: "a", name: "fetch_schema", ok: true, value: [{ $ref: "#" }] },
    ]);
    expect(parts[0].functionResponse.response).toEqual({
      output: '[{"$ref":"#"}]',
    });
  });

  test.each([Uint8Array.of(1, 2), Buffer.of(1, 2)])(
    "bedrock restores bytes that went through JSON",
    async (bytes) => {
      const messages = [
        { role: "user", content: [{ image: { source: { bytes } } }] },
        {
          role: "assistant",
          content: [
            { toolUse: { toolUseId: "a", name: "x", input: { bytes: 2 } } },
          ],
        },
      ];
      const { body } = await send("bedrock", {
        messages: JSON.parse(JSON.stringify(messages)),
      });
      expect(body.messages[0].content[0].image.source.bytes).toEqual(
        Uint8Array.of(1, 2),
      );
      expect(body.messages[1]).toEqual(messages[1]);
    },
  );
});

describe("run", () => {
  test.each([
    [
      "gemini",
      (reply) => (reply.candidates[0].continuationToken = "t"),
      "CONTINUATION",
      (body) => body.config.continuationToken,
    ],
    [
      "gemini-interactions",
      (reply) => (reply.continuation_token = "t"),
      "requires_continuation",
      (body) => body.continuation_token,
    ],
  ])(
    "continues a turn of %s by its token",
    async (id, addToken, stop, tokenOf) => {
      const first = WIRES[id].whole({ ...saying("One, "), stop });
      addToken(first);
      const run = await send(id, {}, {}, [
        first,
        WIRES[id].whole(saying("two.")),
      ]);
      expect([
        run.stop,
        run.text,
        run.usage.output,
        run.bodies.map(tokenOf),
      ]).toEqual(["end", "One, two.", 40, [undefined, "t"]]);
      expect((await send(id, {}, { maxTurns: 2 }, [first, first])).stop).toBe(
        "max_turns",
      );
    },
  );

  test("sends a paused turn back", async () => {
    const replies = [
      { ...saying("Searching."), stop: "pause_turn" },
      saying("Found."),
    ].map(WIRES.anthropic.whole);
    const { bodies, text } = await send("anthropic", {}, {}, replies);
    expect([text, bodies[1].messages.at(-1).content]).toEqual([
      "Found.",
      replies[0].content,
    ]);
  });

  test.each([
    [undefined, 2],
    [false, 1],
  ])("with parallel: %s runs %i reads at once", async (parallel, most) => {
    const ran = [];
    const seen = [];
    const shop = {
      ran,
      wait: async () =>
        seen.push(
          await new Promise((done) => setImmediate(() => done(ran.length))),
        ),
    };
    const turn = calling(
      call("a", "find_order", { id: "1" }),
      call("b", "find_order", { id: "2" }),
    );
    await send(
      "gemini",
      {},
      { parallel, context: { shop } },
      [turn, saying("Done.")].map(WIRES.gemini.whole),
    );
    expect(seen[0]).toBe(most);
  });

  test("denies a call that ignores a choice of none", async () => {
    const replies = [calling(call("a", "clear_notes")), saying("Done.")].map(
      WIRES.openai.whole,
    );
    const { stop, results } = await send(
      "openai",
      {},
      { choice: "none" },
      replies,
    );
    expect([stop, results[0].error.kind]).toEqual(["end", "denied"]);
  });

  test("stops at once when the client ignores the signal", async () => {
    const control = new AbortController();
    const client = () => new Promise(() => control.abort());
    expect(
      (await send("openai", {}, { client, signal: control.signal })).stop,
    ).toBe("aborted");
    expect(
      (await send("openai", {}, { signal: control.signal })).bodies,
    ).toEqual([]);
  });

  test("leaves no listener of its own on the signal", async () => {
    const { signal } = new AbortController();
    await send("openai", {}, { signal });
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test("wraps a failure that can carry nothing", async () => {
    const error = await send(
      "openai",
      {},
      { client: () => Promise.reject("down") },
    ).catch((thrown) => thrown);
    expect([error.cause, error.messages.length]).toEqual(["down", 1]);
  });

  test.each([
    [{ maxTurns: 0 }, "maxTurns"],
    [{ cache: "1d" }, "cache"],
    [{ client: () => "{}" }, "parsed response"],
    [{ client: () => new Response("{}") }, "parsed response"],
    [{ client: {} }, "client"],
  ])("names the fault in %o", async (options, cause) => {
    await expect(send("openai", {}, options)).rejects.toThrow(cause);
  });
});

test.each(["openai", "openai-responses"])(
  "%s resumes a repaired call with the digits that were sent",
  async (id) => {
    const sloppy = call("a", "find_order", "{'id': 9007199254740993,}");
    const turn = calling(sloppy, call("b", "refund", { cents: 5 }));
    const { messages } = await send(id, {}, {}, [WIRES[id].whole(turn)]);
    const { results } = await send(id, WIRES[id].request(messages), {
      approve: () => true,
    });
    expect(results[0].value.id).toBe("9007199254740993");
  },
);

describe("anthropic", () => {
  const { whole, events } = WIRES.anthropic;
  const turn = calling(call("a", "read_policy"));
  const done = whole(saying("Done."));
  const container = { id: "box_1" };

  test("names the container in every later request", async () => {
    const replies = [{ ...whole(turn), container }, whole(turn), done];
    const run = await send("anthropic", {}, {}, replies);
    expect(run.bodies.map((body) => body.container)).toEqual([
      undefined,
      "box_1",
      "box_1",
    ]);
    expect(run.container).toBe("box_1");
  });

  test("adds a streamed container to the request's own settings", async () => {
    const delta = { stop_reason: "tool_use", container };
    const stream = [...events(turn).body, { type: "message_delta", delta }];
    const own = { container: { skills: [] } };
    const { bodies } = await send("anthropic", own, {}, [stream, done]);
    expect(bodies[1].container).toEqual({ skills: [], id: "box_1" });
  });

  test("runs no call of a model that declined before a fallback", async () => {
    const declined = whole({
      ...calling(call("x", "clear_notes")),
      text: "Well,",
    });
    const search = {
      type: "server_tool_use",
      id: "s",
      name: "web_search",
      input: {},
    };
    const served = whole({ ...turn, text: " here." });
    const content = [
      ...declined.content,
      search,
      { type: "fallback" },
      ...served.content,
    ];
    const run = await send("anthropic", {}, {}, [{ ...served, content }, done]);
    expect(run.results.map(({ name }) => name)).toEqual(["read_policy"]);
    expect(run.messages[1].content.map(({ type }) => type)).toEqual([
      "text",
      "fallback",
      "thinking",
      "text",
      "tool_use",
    ]);
  });

  const attached = (fields) => ({
    messages: [{ role: "user", content: [{ type: "document", ...fields }] }],
  });
  test.each([
    [attached({ citations: { enabled: true } }), true],
    [attached({}), false],
    [{ output_config: { format: { type: "json_schema" } } }, false],
  ])("beside %j, a result's citations are %s", async (fields, enabled) => {
    const { bodies } = await send("anthropic", fields, {}, [whole(turn), done]);
    const [result] = bodies[1].messages.at(-1).content;
    expect(result.content[0].citations).toEqual({ enabled });
  });
});
