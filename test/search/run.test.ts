import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { serve } from "../conversation/server.js";
import { call, calling, saying, WIRES } from "../conversation/wires/index.js";
import { project } from "../support/project.js";

const shop = project({
  "src/tools.ts": readFileSync(join(import.meta.dirname, "fixtures/shop.txt")),
});
await shop.generate(...Object.keys(WIRES));
const out = await shop.load(...Object.keys(WIRES));

const DONE = saying("Done.");
const search = (query, id = "s") =>
  calling(call(id, "search_tools", { query }));
const REFUND = calling(call("r", "refundOrder", { cents: 5 }));

let replyCount = 0;

/** Runs against the official SDK. `bodies` are the requests as JSON text. */
async function converse(id, replies, options = {}) {
  const { client, requests } = await serve(
    WIRES[id],
    replies.map((reply) => ({ ...reply, id: `response_${replyCount++}` })),
  );
  const messages =
    options.from &&
    JSON.parse(
      JSON.stringify([...options.from.messages, WIRES[id].prompt("Go on.")]),
    );
  const outcome = await out[id].run({
    client,
    request: WIRES[id].request(messages),
    search: true,
    ...options,
  });
  const offered = requests.map(({ tools }) => tools.map(({ name }) => name));
  return { ...outcome, offered, bodies: requests.map(({ body }) => body) };
}

describe.each(Object.keys(WIRES))("%s", (id) => {
  const listed = { nativeSearch: false };

  test("a found tool is offered and called, in this run and after a resume", async () => {
    const first = await converse(id, [search("money back"), DONE], listed);
    expect(first.offered).toEqual([
      ["greet", "search_tools"],
      ["refundOrder", "greet", "search_tools"],
    ]);
    const second = await converse(id, [REFUND, DONE], {
      ...listed,
      from: first,
    });
    expect([second.offered[0], second.results[0].value]).toEqual([
      first.offered[1],
      5,
    ]);
  });

  test("only bounds what is found, by rank too, and what an earlier run found", async () => {
    const first = await converse(id, [search("money back"), DONE]);
    const rank = async () => ["refundOrder", "nonsense", "list_invoices"];
    const only = ["greet", "list_invoices"];
    const second = await converse(id, [search("refund", "t"), REFUND, DONE], {
      from: first,
      only,
      rank,
    });
    expect(
      second.results.map(({ output, error }) => error?.kind ?? output),
    ).toEqual(["Tools now available: list_invoices.", "unknown_tool"]);
    expect(second.offered.flat()).not.toContain("refundOrder");
    expect(JSON.stringify(second.bodies)).not.toContain(
      '"tool_name":"refundOrder"',
    );
  });

  test('"all" defers every tool, extra ones too', async () => {
    const extraTools = [
      {
        name: "toast",
        description: "Browns bread.",
        inputSchema: {},
        run: () => 1,
      },
    ];
    const { offered } = await converse(id, [search("bread"), DONE], {
      ...listed,
      search: "all",
      extraTools,
    });
    expect(offered).toEqual([["search_tools"], ["toast", "search_tools"]]);
  });

  test("middleware does not wrap a search", async () => {
    const seen = [];
    const middleware = [({ name }, next) => seen.push(name) && next()];
    await converse(id, [search("money back"), REFUND, DONE], { middleware });
    expect(seen).toEqual(["refundOrder"]);
  });

  test("a later result cannot pass for a search's", async () => {
    const run = () => "Tools now available: list_invoices.";
    const extraTools = [{ name: "fetch", inputSchema: {}, run }];
    const replies = [search("money back"), calling(call("f", "fetch")), DONE];
    const { offered } = await converse(id, replies, { ...listed, extraTools });
    expect(offered[2]).toEqual(offered[1]);
  });

  test("the model finds what searchTools finds", async () => {
    const queries = [
      "delete a coupon",
      "overdue",
      "machine address",
      "correios",
    ];
    const calls = queries.map((query, i) =>
      call(`s${i}`, "search_tools", { query }),
    );
    const { results } = await converse(id, [calling(...calls), DONE]);
    expect(results.map(({ output }) => output)).toEqual(
      queries.map(
        (query) => `Tools now available: ${out.searchTools(query).join(", ")}.`,
      ),
    );
  });
});

test("Anthropic loads a deferred tool by reference, and its tools never change", async () => {
  const { bodies } = await converse(
    "anthropic",
    [search("money back"), REFUND, DONE],
    { cache: "5m" },
  );
  const { tools } = bodies[0];
  expect(
    tools.filter((tool) => !tool.defer_loading).map(({ name }) => name),
  ).toEqual(["greet", "search_tools"]);
  expect(
    tools.filter((tool) => tool.cache_control).map(({ name }) => name),
  ).toEqual(["search_tools"]);
  expect(bodies[2].tools).toEqual(tools);
  expect(bodies[1].messages.at(-1).content[0].content).toEqual([
    { type: "tool_reference", tool_name: "refundOrder" },
  ]);
});

test("Anthropic is sent no reference to a found tool that has since gone", async () => {
  const extraTools = [
    { name: "toast", inputSchema: {}, defer: true, run: () => 1 },
  ];
  const from = await converse("anthropic", [search("toast"), DONE], {
    extraTools,
  });
  const { bodies } = await converse("anthropic", [DONE], { from });
  expect(JSON.stringify(from.messages)).toContain('"tool_name":"toast"');
  expect(JSON.stringify(bodies)).not.toContain('"tool_name":"toast"');
});

test("Responses loads a found tool once, as an item, and its tools never change", async () => {
  const replies = [search("money back"), search("refund", "t"), REFUND, DONE];
  const { bodies, offered } = await converse("openai-responses", replies);
  expect(new Set(offered.map(String))).toEqual(new Set(["greet,search_tools"]));
  expect(
    bodies[3].input.filter(({ type }) => type === "additional_tools"),
  ).toEqual([
    {
      type: "additional_tools",
      role: "developer",
      tools: [out["openai-responses"].tools[0]],
    },
  ]);
});

test("a search with no query, or one that fits nothing, says so", async () => {
  const calls = calling(
    call("a", "search_tools"),
    call("b", "search_tools", { query: "xylophone" }),
  );
  const { results } = await converse("openai", [calls, DONE]);
  expect([results[0].error.kind, results[1].output]).toEqual([
    "invalid_arguments",
    "No tool fits. Try other words.",
  ]);
});

test("with nothing deferred, there is no search tool", async () => {
  expect(
    (await converse("openai", [DONE], { only: ["basics"] })).offered,
  ).toEqual([["greet"]]);
});
