import { describe, expect, test, vi } from "vitest";
import { serve } from "../conversation/server.js";
import { frozen, PROVIDERS } from "../conversation/shop.js";
import { call, calling, saying, WIRES } from "../conversation/wires/index.js";
import { answersProject, TOOLS } from "./project.js";

const app = answersProject({ "src/tools.ts": TOOLS });
await app.generate(...PROVIDERS);
const out = await app.load(...PROVIDERS);

const GOOD = '{"priority":"high","note":"call the customer back"}';
const BAD = '{"priority":"urgent"}';
const final = (id, args) => call(id, "final_answer", args);

/** Where each API is asked for structured output, in the JSON that its SDK sends. */
const FORMAT = {
  openai: (body) => body.response_format?.json_schema.schema,
  "openai-responses": (body) => body.text?.format.schema,
  anthropic: (body) => body.output_config?.format.schema,
  gemini: (body) => body.generationConfig?.responseJsonSchema,
  "gemini-interactions": (body) => body.response_format?.schema,
  bedrock: ({ outputConfig }) =>
    outputConfig &&
    JSON.parse(outputConfig.textFormat.structure.jsonSchema.schema),
};

/** Models that are known to take a format, even beside tools. */
const MODELS = {
  anthropic: { model: "claude-sonnet-5-5" },
  bedrock: { modelId: "us.anthropic.claude-opus-4-6-v1" },
  gemini: { model: "gemini-3-pro" },
  "gemini-interactions": { model: "gemini-3-pro" },
};

async function converse(id, replies, { fields, messages, ...options } = {}) {
  const { client, requests } = await serve(WIRES[id], replies);
  const events = [];
  const outcome = await out[id].run({
    client,
    request: frozen({
      ...WIRES[id].request(messages),
      ...MODELS[id],
      ...fields,
    }),
    answer: "Triage",
    onEvent: (event) => events.push(structuredClone(event)),
    ...options,
  });
  const formats = requests.map(({ body }) => FORMAT[id](body));
  return { ...outcome, requests, formats, events };
}

describe.each(
  PROVIDERS.flatMap((id) => [false, true].map((stream) => ({ id, stream }))),
)("$id, stream: $stream", ({ id, stream }) => {
  const talk = (replies, options = {}) =>
    converse(id, replies, { stream, ...options });

  test("asks beside the tools, and again when the answer does not fit", async () => {
    const run = await talk([
      calling(call("a", "look")),
      saying(BAD),
      saying(GOOD),
    ]);
    expect([run.stop, run.answer]).toEqual(["end", JSON.parse(GOOD)]);
    for (const format of run.formats)
      expect(format.required).toContain("priority");
    expect(run.requests[2].entries.at(-1).prompt).toMatch(/priority.*"low"/);
    const previews = run.events.filter(({ type }) => type === "answer_delta");
    expect(previews.at(-1).partial).toEqual(run.answer);
    expect(previews.length > 4).toBe(stream);
  });

  test("a tool stands in, unseen by the caller", async () => {
    const seen = [];
    const middleware = [({ name }, next) => seen.push(name) && next()];
    const run = await talk(
      [
        calling(call("a", "look"), final("b", GOOD)),
        calling(final("c", BAD)),
        calling(final("d", GOOD)),
      ],
      { answerAsTool: true, middleware, maxTurns: 3 },
    );
    expect([run.stop, run.answer]).toEqual(["end", JSON.parse(GOOD)]);
    expect(run.formats).toEqual([undefined, undefined, undefined]);
    expect(seen).toEqual(["look"]);
    expect(JSON.stringify([run.results, run.events])).not.toContain(
      "final_answer",
    );
    expect(run.events.at(-1)).toMatchObject({
      type: "answer_delta",
      partial: run.answer,
    });
    expect(run.requests[2].entries.at(-1).result.text).toMatch(/priority/);

    const messages = [
      ...JSON.parse(JSON.stringify(run.messages)),
      WIRES[id].prompt("Thanks"),
    ];
    const next = await talk([saying("Bye")], { messages, answer: undefined });
    expect([next.stop, next.results]).toEqual(["end", []]);
  });

  test("a resume that asks only for the answer still runs the approved call", async () => {
    const ran = [];
    const wipe = {
      name: "wipe",
      inputSchema: {},
      approval: true,
      run: () => ran.push("wipe"),
    };
    const options = { answerAsTool: true, extraTools: [wipe] };
    const paused = await talk(
      [{ ...calling(call("a", "wipe")), id: "first" }],
      options,
    );
    const done = await talk(
      [calling(call("b", "look")), calling(final("c", GOOD))],
      {
        ...options,
        messages: JSON.parse(JSON.stringify(paused.messages)),
        approvals: { [paused.pending[0].id]: true },
        choice: "none",
      },
    );
    expect([ran, done.answer]).toEqual([["wipe"], JSON.parse(GOOD)]);
    expect(done.results.map(({ error }) => error?.kind)).toEqual([
      undefined,
      "denied",
    ]);
    expect(done.requests[0].tools.map(({ name }) => name)).toEqual([
      "final_answer",
    ]);
  });

  test("a tool stands in beside search, through a failure, a cut call and a retry", async () => {
    const options = { answerAsTool: true, search: "all", cache: "5m" };
    const early = calling(
      call("s", "search_tools", { query: "ticket" }),
      final("a", GOOD),
    );
    const failure = await talk(
      [early, { ...saying(""), fault: "status" }],
      options,
    ).catch((error) => error);
    expect(failure.results.map(({ name }) => name)).toEqual(["search_tools"]);
    const cut = await talk(
      [{ ...calling(final("b", GOOD)), stop: "cut", id: "cut" }],
      {
        ...options,
        messages: failure.messages,
      },
    );
    expect([cut.stop, cut.answer, cut.results]).toEqual([
      "truncated",
      undefined,
      [],
    ]);
    const replies = [
      calling(call("c", "look")),
      calling(final("d", BAD)),
      calling(final("e", GOOD)),
    ];
    const done = await talk(
      replies.map((reply, at) => ({ ...reply, id: `later_${at}` })),
      { ...options, messages: cut.messages },
    );
    expect([done.answer, done.results.map(({ value }) => value)]).toEqual([
      JSON.parse(GOOD),
      ["seen"],
    ]);
  });

  test("an answer that is cut off or never fits is not given", async () => {
    const cut = await talk([{ ...saying(GOOD), stop: "cut" }]);
    const wrong = await talk([saying(BAD), saying("No idea.")], {
      maxTurns: 2,
    });
    expect([cut, wrong].map(({ stop, answer }) => [stop, answer])).toEqual([
      ["truncated", undefined],
      ["invalid_answer", undefined],
    ]);
  });

  test("an answer that is no object travels in one", async () => {
    const run = await talk([saying('{"value":["bug"]}')], {
      answer: "Labels",
      only: [],
    });
    expect(run.formats[0].type).toBe("object");
    expect(run.requests[0].tools).toBeUndefined();
    expect([run.answer, run.events.at(-1).partial]).toEqual([["bug"], ["bug"]]);
  });
});

test.each([
  ["gemini", { model: "gemini-2.5-flash" }, {}, true],
  ["gemini", { model: "gemini-2.5-flash" }, { only: [] }, false],
  ["gemini-interactions", { model: "gemini-2.5-pro" }, {}, true],
  ["gemini", { model: "gemini-3-pro" }, {}, false],
  ["anthropic", { model: "claude-3-7-sonnet-latest" }, {}, true],
  ["anthropic", {}, { answer: "Outline" }, true],
  ["bedrock", { modelId: "us.amazon.nova-pro-v1:0" }, { search: "all" }, true],
  ["openai", {}, { answer: "Outline" }, false],
  ["anthropic", { model: "claude-haiku-4-5-20251001" }, {}, false],
  ["anthropic", { model: "claude-sonnet-4-20250514" }, {}, true],
  ["anthropic", { model: "claude-fable-6" }, {}, false],
  ["bedrock", { modelId: "us.anthropic.claude-opus-4-7" }, {}, true],
  ["bedrock", { modelId: "writer.palmyra-x5-v1:0" }, {}, true],
  ["gemini", {}, { choice: "required" }, true],
  ["gemini-interactions", {}, { choice: { name: "look" } }, true],
  ["gemini", { model: "gemini-flash-latest" }, {}, false],
  [
    "gemini",
    { model: "gemini-2.5-pro", config: { cachedContent: "c" } },
    {},
    false,
  ],
])(
  "%s with %j and %j needs a tool: %s",
  async (id, fields, options, isTool) => {
    const { requests, formats } = await converse(id, [saying("{}")], {
      fields,
      maxTurns: 1,
      ...options,
    });
    const names = requests[0].tools?.map(({ name }) => name) ?? [];
    expect([names.includes("final_answer"), !formats[0]]).toEqual([
      isTool,
      isTool,
    ]);
  },
);

test("the tool that stands in leaves its name to a function of the request's own", async () => {
  const own = { name: "final_answer", parameters: { type: "object" } };
  const { answer } = await converse(
    "openai",
    [calling(call("a", "final_answer_", GOOD))],
    {
      answerAsTool: true,
      fields: { tools: [{ type: "function", function: own }] },
    },
  );
  expect(answer).toEqual(JSON.parse(GOOD));
});

test("a call with no arguments is an empty answer", async () => {
  const options = { answer: "Counts", answerAsTool: true, maxTurns: 1 };
  const run = await converse("openai", [calling(final("a", ""))], options);
  expect([run.stop, run.answer]).toEqual(["end", {}]);
});

test("a bracket in commentary is no preview of an object", async () => {
  const { events } = await converse(
    "openai",
    [saying(`As in [1] above: ${GOOD}`)],
    { stream: true },
  );
  expect(events.filter(({ partial }) => Array.isArray(partial))).toEqual([]);
  expect(events.at(-1).partial).toEqual(JSON.parse(GOOD));
});

test("a refusal is not an invalid answer", async () => {
  const run = await converse("anthropic", [
    { ...saying("No."), stop: "refusal" },
  ]);
  expect([run.stop, run.requests.length]).toEqual(["refused", 1]);
});

test("on Responses, only the final message is the answer", async () => {
  const message = (phase, text) => ({
    type: "message",
    role: "assistant",
    phase,
    content: [{ type: "output_text", text }],
  });
  const output = [
    message("commentary", '{"priority":"low"}'),
    message(undefined, BAD),
    message("final_answer", GOOD),
  ];
  const { answer } = await out["openai-responses"].run({
    client: () => ({ status: "completed", output }),
    request: { input: "Triage it." },
    answer: "Triage",
  });
  expect(answer).toEqual(JSON.parse(GOOD));
});

test("choices are shown and enforced", async () => {
  const replies = ["sales", "billing"].map((team) =>
    saying(JSON.stringify({ id: "1", team })),
  );
  const run = await converse("openai", replies, {
    answer: "Invoice",
    choices: { teams: ["billing"] },
  });
  expect(JSON.stringify(run.formats[0])).toContain('"enum":["billing"]');
  expect(run.answer.team).toBe("billing");
});

test("an answer whose choices are missing throws before any request", async () => {
  const client = vi.fn<() => void>();
  await expect(
    out.openai.run({ client, request: { messages: [] }, answer: "Invoice" }),
  ).rejects.toThrow("Invoice needs choices.teams, which is missing.");
  expect(client).not.toHaveBeenCalled();
});

test("a format of the request's own is not overwritten", async () => {
  const fields = { response_format: { type: "json_object" } };
  await expect(converse("openai", [], { fields })).rejects.toThrow(
    /request.response_format/,
  );
});

test("on Bedrock, a request for an answer has no citations, and the history keeps them", async () => {
  const searchResult = { title: "Policy", citations: { enabled: true } };
  const sent = [];
  const { messages } = await out.bedrock.run({
    client: (body) => sent.push(body) && WIRES.bedrock.whole(saying(GOOD)),
    request: frozen({
      ...MODELS.bedrock,
      messages: [{ role: "user", content: [{ searchResult }] }],
    }),
    answer: "Triage",
  });
  expect(sent[0].messages[0].content).toEqual([
    { searchResult: { title: "Policy" } },
  ]);
  expect(messages[0].content).toEqual([{ searchResult }]);
});
