import { describe, expect, test } from "vitest";
import { serve } from "./server.js";
import { frozen, loadShop, PROVIDERS } from "./shop.js";
import { USAGE } from "./wires/common.js";
import { call, calling, saying, WIRES } from "./wires/index.js";

const out = await loadShop();
const DONE = saying("All done, thank you.");
const find = (id, order = "A1") => call(id, "find_order", { id: order });
const throughJson = (value) => JSON.parse(JSON.stringify(value));
const kinds = (results) => results.map((result) => result.error?.kind ?? "ok");

/** Each SDK's own method, which sends a history as it is. */
const SEND = {
  openai: (client, body) => client.chat.completions.create(body),
  "openai-responses": (client, body) => client.responses.create(body),
  anthropic: (client, body) => client.messages.create(body),
  gemini: (client, body) => client.models.generateContent(body),
  "gemini-interactions": (client, body) => client.interactions.create(body),
  bedrock: (client, body) =>
    client.converse({ ...body, ...out.bedrock.toolOptions() }),
};

async function converse(id, replies, options = {}) {
  const { client, requests, hungUp } = await serve(WIRES[id], replies);
  const ran = [];
  const request = frozen({
    ...WIRES[id].request(options.messages),
    ...options.fields,
  });
  frozen(out[id].tools);
  const outcome = await out[id].run({
    client,
    request,
    context: { shop: { ran } },
    ...options,
  });
  return { ...outcome, requests, ran, hungUp };
}

/** Goes on with a history, which the server must take and which runs nothing. */
async function expectSendable(id, messages) {
  const next = [...throughJson(messages), WIRES[id].prompt("And now?")];
  for (const history of [throughJson(messages), next]) {
    const { stop, ran } = await converse(id, [DONE], {
      messages: history,
      approve: () => true,
    });
    expect([stop, ran]).toEqual(["end", []]);
  }
}

describe.each(
  PROVIDERS.flatMap((id) => [false, true].map((stream) => ({ id, stream }))),
)("$id, stream: $stream", ({ id, stream }) => {
  const talk = (replies, options = {}) =>
    converse(id, replies, { stream, ...options });

  test("carries a conversation to its answer", async () => {
    const first = {
      ...calling(find("a"), find("b", "B2")),
      text: "Let me look.",
    };
    const run = await talk([first, calling(call("c", "clear_notes")), DONE]);
    expect(run).toMatchObject({
      stop: "end",
      text: DONE.text,
      pending: [],
      ran: ["find A1", "find B2", "clear all"],
    });
    expect(run.usage).toEqual({
      input: 3 * USAGE.input,
      output: 3 * USAGE.output,
      cacheRead: 3 * USAGE.cacheRead,
      cacheWrite: 0,
    });
    expect(run.requests[1].entries.slice(-2)).toEqual([
      { result: { id: "a", text: '{"id":"A1","cents":1250}' } },
      { result: { id: "b", text: '{"id":"B2","cents":1250}' } },
    ]);
    await expectSendable(id, run.messages);
  });

  test("reports text, labels and results as they come", async () => {
    const events = [];
    await talk([calling(find("a")), DONE], {
      onEvent: (event) =>
        event.type === "reasoning" || events.push(structuredClone(event)),
    });
    expect([...new Set(events.map(({ type }) => type))]).toEqual([
      "call_start",
      "call_delta",
      "call_end",
      "call_run",
      "result",
      "text",
    ]);
    expect(events.findLast(({ partial }) => partial).partial).toEqual({
      id: "A1",
    });
    expect(events.filter(({ type }) => type === "call_end")).toEqual([
      {
        type: "call_end",
        id: "a",
        name: "find_order",
        label: "Finding order A1",
      },
    ]);
    expect(events.map(({ text }) => text).join("")).toBe(DONE.text);
  });

  test("forces the first turn only, and closes the last", async () => {
    const replies = [
      calling(find("a")),
      calling(find("b")),
      calling(find("c")),
    ];
    const last = id === "bedrock" ? "auto" : "none";
    for (const [options, first] of [
      [{ choice: { name: "find_order" } }, "find_order"],
      [{ fields: WIRES[id].ownChoice }, "required"],
    ]) {
      const run = await talk(replies, { maxTurns: 3, ...options });
      expect(run.requests.map(({ choice }) => choice ?? "auto")).toEqual([
        first,
        "auto",
        last,
      ]);
      expect(run.requests[2].tools).toEqual(run.requests[0].tools);
      expect([run.stop, kinds(run.results)]).toEqual([
        "max_turns",
        ["ok", "ok", "denied"],
      ]);
      await expectSendable(id, run.messages);
    }
  });

  test("offers and runs only what `only` names", async () => {
    const run = await talk([calling(call("a", "clear_notes")), DONE], {
      only: ["orders"],
    });
    expect(run.requests[0].tools.map(({ name }) => name)).toEqual([
      "find_order",
      "refund",
    ]);
    expect([run.ran, kinds(run.results)]).toEqual([[], ["unknown_tool"]]);
    const bare = await talk([DONE], {
      messages: run.messages,
      only: [],
      choice: "auto",
      parallel: false,
    });
    expect(bare.requests[0].tools?.map(({ name }) => name)).toEqual(
      id === "bedrock" ? ["no_tools_available"] : undefined,
    );
  });

  test("makes blank and repeated ids unique", async () => {
    const turn = calling(
      find("", "1"),
      find("", "2"),
      find("a", "3"),
      find("a", "4"),
    );
    const run = await talk([turn, turn, DONE]);
    expect(run.ran.join()).toBe(
      Array(2).fill("find 1,find 2,find 3,find 4").join(),
    );
    expect(new Set(run.results.map((result) => result.id)).size).toBe(8);
  });

  test("keeps bad arguments and names out of the history", async () => {
    const turn = calling(
      call("a", "clear_notes", "{topic: oops}"),
      call("b", "clear_notes", "[1]"),
      call("c", "clear notes"),
      call("d", "functions.find_order", "{'id': 'A1',}"),
    );
    const run = await talk([turn, DONE]);
    expect(kinds(run.results)).toEqual([
      "invalid_json",
      "invalid_arguments",
      "unknown_tool",
      "ok",
    ]);
    expect(run.requests[1].entries).toContainEqual({
      call: { id: "d", name: "find_order", input: { id: "A1" } },
    });
  });

  test("pauses for approval and resumes from JSON", async () => {
    const broken = [
      call("x", "clear_notes", "{oops"),
      call("y", "clear.notes"),
    ];
    const turn = calling(
      find("f"),
      call("", "refund", { cents: 5 }),
      call("", "refund", { cents: 6 }),
      ...broken,
    );
    const paused = await talk([calling(call("p", "show_product")), turn], {
      choice: "required",
    });
    expect([paused.stop, paused.ran]).toEqual(["approval", []]);
    expect(paused.pending.map((pending) => pending.arguments)).toEqual([
      { cents: 5 },
      { cents: 6 },
    ]);

    const messages = throughJson(paused.messages);
    expect((await talk([], { messages })).pending).toEqual(paused.pending);
    const approve = (asked) => asked.id === paused.pending[1].id;
    const resumed = await talk([DONE], {
      messages,
      approve,
      choice: "required",
    });
    expect([resumed.stop, resumed.ran]).toEqual([
      "end",
      ["find A1", "refund 6"],
    ]);
    expect(resumed.requests[0].choice ?? "auto").toBe("auto");
    expect(JSON.stringify(resumed.requests[0].body).includes("AQID")).toBe(
      id !== "openai",
    );
  });

  test("denies the open calls that a new message passes over", async () => {
    const refund = (name) => ({
      ...calling(find(`f${name}`), call(name, "refund", { cents: 5 })),
      id: name,
    });
    const first = await talk([refund("a")]);
    const moveOn = ({ messages }) => [
      ...throughJson(messages),
      WIRES[id].prompt("No, wait."),
    ];
    const second = await talk([refund("b")], { messages: moveOn(first) });
    expect([second.stop, kinds(second.results)]).toEqual([
      "approval",
      ["denied", "denied"],
    ]);

    const last = await talk([DONE], {
      messages: moveOn(second),
      approve: () => true,
    });
    expect([last.stop, last.ran]).toEqual(["end", []]);
    await expectSendable(id, last.messages);
  });

  test.each([
    ["cut", "truncated"],
    ["some_new_reason", "error"],
  ])("runs nothing from a turn that ends with %s", async (ending, stop) => {
    const run = await talk([
      {
        calls: [call("a", "clear_notes"), call("b", "refund", { cents: 12 })],
        stop: ending,
      },
    ]);
    expect([run.stop, run.ran]).toEqual([stop, []]);
    await expectSendable(id, run.messages);
  });

  test.each(["", " \n"])(
    "leaves the turn %j out of the history",
    async (text) => {
      const run = await talk([calling(find("a")), saying(text)]);
      expect(run.stop).toBe("end");
      await expectSendable(id, run.messages);
    },
  );

  test("a failed request keeps the work done", async () => {
    const error = await talk([
      calling(find("a")),
      { ...DONE, fault: "status" },
    ]).catch((thrown) => thrown);
    expect(error.message).toContain("a scripted failure");
    expect([kinds(error.results), error.usage]).toEqual([["ok"], USAGE]);
    expect(Object.keys(error)).not.toContain("messages");
    const again = await talk([DONE], { messages: error.messages });
    expect([again.ran, again.requests[0].entries.at(-1).result.id]).toEqual([
      [],
      "a",
    ]);
  });

  test("an abort between calls answers them all", async () => {
    const control = new AbortController();
    const run = await talk([calling(call("a", "clear_notes"), find("b"))], {
      signal: control.signal,
      onEvent: ({ type }) => type === "result" && control.abort(),
    });
    expect([run.stop, kinds(run.results)]).toEqual([
      "aborted",
      ["ok", "aborted"],
    ]);
    await expectSendable(id, run.messages);
  });

  test("an abort ends the request under way", async () => {
    const control = new AbortController();
    const abort = () => control.abort();
    const run = await talk(
      [{ ...calling(find("a")), fault: "hang", onHang: abort }],
      { signal: control.signal, onEvent: abort },
    );
    expect([run.stop, run.ran, run.messages.length]).toEqual([
      "aborted",
      [],
      1,
    ]);
    await expect(run.hungUp[0]).resolves.toBeDefined();
  });
});

describe.each(PROVIDERS)("%s", (id) => {
  const turn = { ...calling(call("a", "clear_notes")), text: "One moment." };

  test("a stream that ends early runs nothing", async () => {
    const run = await converse(id, [{ ...turn, fault: "drop" }], {
      stream: true,
    });
    expect([run.stop, run.text, run.ran]).toEqual(["truncated", turn.text, []]);
    await expectSendable(id, run.messages);
  });

  test("a stream that breaks rejects with the history before it", async () => {
    const replies = [calling(find("f")), { ...turn, fault: "reset" }];
    const error = await converse(id, replies, { stream: true }).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(Error);
    expect(kinds(error.results)).toEqual(["ok"]);
    await expectSendable(id, error.messages);
  });

  test("the server refuses a call that has no result", async () => {
    const { messages } = await converse(id, [
      calling(call("a", "refund", { cents: 1 })),
    ]);
    const { client } = await serve(WIRES[id], [DONE]);
    const skipped = SEND[id](client, WIRES[id].request(messages));
    await expect(skipped).rejects.toThrow("an unanswered call");
  });
});

describe.each([
  ["openai-responses", "previous_response_id", "response_0"],
  ["openai-responses", "conversation", "earlier"],
  ["gemini-interactions", "previous_interaction_id", "response_0"],
])("%s with %s", (id, field, second) => {
  test.each([false, true])(
    "sends only what the server lacks, stream: %s",
    async (stream) => {
      const replies = [
        calling(find("a")),
        calling(call("b", "refund", { cents: 5 })),
        DONE,
      ];
      const { client, requests } = await serve(WIRES[id], replies);
      const ran = [];
      const start = (messages, options) =>
        out[id].run({
          client,
          stream,
          context: { shop: { ran } },
          request: { ...WIRES[id].request(messages), [field]: "earlier" },
          ...options,
        });
      const paused = await start();
      expect([requests[1].body[field], requests[1].body.input.length]).toEqual([
        second,
        1,
      ]);
      const resumed = await start(throughJson(paused.messages), {
        approve: () => true,
      });
      expect([resumed.stop, resumed.responseId, ran]).toEqual([
        "end",
        "response_2",
        ["find A1", "refund 5"],
      ]);
      expect(requests[2].entries.filter(({ prompt }) => prompt)).toHaveLength(
        1,
      );
    },
  );
});
