// One behaviour everywhere: each test runs on dispatch, six APIs, MCP and the AI SDK.
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { frozen } from "../conversation/shop.js";
import { CHOICES, openShop } from "./shop.js";
import { SURFACES } from "./surfaces.js";

const { out } = await openShop();
const asText = (told) =>
  typeof told === "string" ? told : JSON.stringify(told);
const has = (text) => expect.stringContaining(text);
const ADD = ["add", { a: "1", b: 2 }];

const echo = {
  name: "echo",
  description: "Echoes.",
  inputSchema: { type: "object", properties: { text: { type: "string" } } },
  run: ({ text }) => `heard ${text}`,
};

describe.each(Object.keys(SURFACES))("%s", (surface) => {
  if (out[surface]?.tools) frozen(out[surface].tools);

  async function turn(pairs, options = {}) {
    const [ran, events] = [[], []];
    const { offered, sent, told } = await SURFACES[surface](out, pairs, {
      context: { shop: { user: "ann", ran } },
      choices: CHOICES,
      onEvent: (event) => events.push(event),
      ...options,
    });
    const schemaOf = (name) =>
      offered.find((tool) => tool.name === name).schema;
    const names = offered.map(({ name }) => name);
    return { names, schemaOf, sent, told: told?.map(asText), ran, events };
  }

  test("middleware wraps the function, the first outermost", async () => {
    const seen = [];
    const times = (factor) => async (call, next) => {
      seen.push([call.name, call.arguments, call.context.shop.user]);
      return { sum: (await next()).sum * factor + 1, undeclared: "secret" };
    };
    const { told } = await turn([ADD], { middleware: [times(10), times(2)] });
    expect(told).toEqual([has('{"sum":71}')]);
    expect(seen).toEqual(Array(2).fill(["add", { a: 1, b: 2 }, "ann"]));
  });

  test("what middleware throws is as private as the function's", async () => {
    const translate = (_, next) =>
      next().catch(() => {
        throw Object.assign(new Error("Try later."), { expose: true });
      });
    const leak = ({ name }, next) =>
      name === "add" ? Promise.reject(new Error("secret")) : next();
    const middleware = [leak, translate];
    const { told } = await turn([["crash"], ADD], { middleware });
    expect(told).toEqual([has("Try later."), has("The call failed.")]);
  });

  test("middleware never sees what approval, only or the parser refuses", async () => {
    const pass = vi.fn<(...args) => unknown>((_, next) => next());
    const { told, ran } = await turn(
      [
        ["refund", { cents: 1 }],
        ["save", { note: "a" }],
        ["add", { a: [] }],
      ],
      { middleware: [pass], only: ["refund", "maths"], approve: () => false },
    );
    expect(told).toEqual([has("not approved"), has("save"), has("invalid")]);
    expect([pass.mock.calls, ran]).toEqual([[], []]);
  });

  test("writes run one at a time, in order", async () => {
    const { ran } = await turn(["a", "b"].map((note) => ["save", { note }]));
    expect(ran).toEqual(["saving a", "saved a", "saving b", "saved b"]);
  });

  test("a generator reports progress, with nothing hidden in it", async () => {
    const { told, events } = await turn([["pack", { count: 2 }]]);
    const own = events.filter(({ type }) => /run|progress|result/.test(type));
    expect(own.map(({ type, value }) => value ?? type)).toEqual([
      "call_run",
      { packed: 0 },
      { packed: 1 },
      "result",
    ]);
    expect(told).toEqual([has('{"packed":2}')]);
    expect(JSON.stringify(events)).not.toContain("4242");
  });

  test("a generator that times out is stopped", async () => {
    const { told, ran, events } = await turn([["count"]]);
    await vi.waitUntil(() => ran.includes("stopped"));
    expect(told).toEqual([has("timed out")]);
    const late = events.slice(events.findIndex(({ result }) => result));
    expect(late.filter(({ type }) => type === "progress")).toEqual([]);
  });

  test("call_run has the label, and @callId the call's id", async () => {
    const charge = ["charge", { cents: 5 }];
    const { events, ran, schemaOf } = await turn([ADD, charge, charge]);
    const started = events.filter(({ type }) => type === "call_run");
    expect(started[0].label).toBe("Adding 1 and 2");
    expect(ran).toEqual(started.slice(1).map(({ id }) => id));
    expect(new Set(ran).size).toBe(2);
    expect(Object.keys(schemaOf("charge").properties)).toEqual(["cents"]);
  });

  test("choices are shown and enforced", async () => {
    const good = { team: "billing", backup: "returns", tags: ["urgent"] };
    const bad = [{ team: "legal" }, { backup: "legal" }, { tags: ["legal"] }];
    const { told, schemaOf } = await turn([
      ["assign", { ...good, team: "Billing" }],
      ...bad.map((change) => ["assign", { ...good, ...change }]),
    ]);
    expect(told).toEqual([
      has("billing,urgent,returns"),
      has("returns"),
      has("returns"),
      has("urgent"),
    ]);
    expect(told.slice(1)).toEqual(Array(3).fill(has("invalid")));
    const fits = new Ajv2020().compile(schemaOf("assign"));
    const backup = (value) =>
      surface.startsWith("openai") ? { value } : value;
    const shown = (change, value = "returns") =>
      fits({ ...good, ...change, backup: backup(value) });
    expect([shown({}), shown({}, null)]).toEqual([true, true]);
    expect([shown(bad[0]), shown({}, "legal"), shown(bad[2])]).toEqual(
      Array(3).fill(false),
    );
  });

  test.each([
    ["none", undefined, "The call failed."],
    ["an empty list", { teams: [], tags: [] }, "invalid"],
  ])("with %s for choices, the call fails", async (_, choices, words) => {
    const { told, sent } = await turn([["assign", { team: "billing" }]], {
      choices,
    });
    expect(told).toEqual([surface === "ai-sdk" ? has("invalid") : has(words)]);
    expect(JSON.stringify(sent)).not.toMatch(/"enum"|x-choices/);
  });

  test("requests at the same time share nothing", async () => {
    const ask = (user) =>
      turn([["assign", { team: "ann-team" }], ["ann_tool"]], {
        choices: { teams: [`${user}-team`], tags: [] },
        extraTools: [{ ...echo, name: `${user}_tool` }],
        toolFields: () => undefined,
      });
    const [ann, bob] = await Promise.all([ask("ann"), ask("bob")]);
    expect(ann.told).toEqual([has("ann-team,nobody"), has("heard")]);
    expect(bob.told).toEqual([
      has("invalid"),
      expect.not.stringMatching("heard"),
    ]);
    expect(JSON.stringify(bob.sent)).not.toMatch(/ann[-_]/);
  });

  test("extra tools are offered beside only, and share order and approval", async () => {
    const ran = [];
    const wipe = {
      ...echo,
      name: "wipe",
      approval: true,
      run: () => ran.push("!"),
    };
    const log = { ...echo, name: "log", run: () => ran.push("log") };
    const { names, told } = await turn(
      [["echo", { text: "x" }], ["save", { note: "a" }], ["log"], ["wipe"]],
      {
        context: { shop: { ran } },
        extraTools: [echo, log, wipe],
        only: ["save"],
        approve: () => false,
      },
    );
    expect(names).toEqual(["save", "echo", "log", "wipe"]);
    expect([told[0], told[3]]).toEqual([has("heard x"), has("not approved")]);
    expect(ran).toEqual(["saving a", "saved a", "log"]);
  });

  test("an extra tool's Standard Schema runs once, and the limits hold", async () => {
    const transform = vi.fn<(n) => number>((n) => n * 2);
    const n = z.number().refine(async (value) => value < 10, "Too many.");
    const double = {
      name: "double",
      inputSchema: z.object({ n: n.transform(transform) }),
      async *run(args) {
        yield "working";
        return `got ${args.n}`;
      },
    };
    const { told, events, schemaOf } = await turn(
      [
        ["double", { n: 4 }],
        ["double", { n: 11 }],
        ["echo", { text: "x".repeat(200) }],
      ],
      { extraTools: [double, echo], maxArgumentBytes: 100 },
    );
    expect(told).toEqual([
      has("got 8"),
      has("n: Too many."),
      has("larger than"),
    ]);
    expect(transform).toHaveBeenCalledOnce();
    expect(events.find(({ type }) => type === "progress").value).toBe(
      "working",
    );
    expect(schemaOf("double").properties).toEqual({ n: { type: "number" } });
  });

  test("a union at the top of an extra tool's schema goes into words", async () => {
    const inputSchema = {
      ...echo.inputSchema,
      anyOf: [{ required: ["text"] }],
    };
    const { sent, schemaOf } = await turn([ADD], {
      extraTools: [{ ...echo, inputSchema }],
    });
    expect(schemaOf("echo")).toEqual(echo.inputSchema);
    expect(JSON.stringify(sent)).toMatch(/Echoes\..*must fit.*anyOf/);
  });

  test("what would break a server's grammar goes into words, and is enforced", async () => {
    const inputSchema = z.object({
      pattern: z.string().regex(/^[a-z]{2}$/),
      codes: z.array(z.string().regex(/\d+/).describe("A code.")).max(5000),
    });
    const { told, schemaOf } = await turn(
      [["echo", { pattern: "pt", codes: ["x"] }]],
      {
        extraTools: [{ ...echo, inputSchema }],
      },
    );
    expect(schemaOf("echo").properties).toEqual({
      pattern: { type: "string", pattern: "^[a-z]{2}$" },
      codes: {
        type: "array",
        description: "(maxItems: 5000)",
        items: { type: "string", description: "A code. (pattern: \\d+)" },
      },
    });
    expect(told).toEqual([has("codes[0]")]);
  });

  test.each(["add", "no.dots"])(
    "an extra tool named %s throws",
    async (name) => {
      await expect(
        turn([ADD], { extraTools: [{ ...echo, name }] }),
      ).rejects.toThrow(name);
    },
  );

  test("asTools keeps a catalog's own context, choices and guards", async () => {
    const theirs = [];
    const extraTools = out.asTools({
      prefix: "their_",
      only: ["save", "pack", "assign", "refund"],
      context: { shop: { ran: theirs } },
      choices: { teams: ["legal"], tags: [] },
    });
    const { told, ran, events, schemaOf } = await turn(
      [
        ["their_save", { note: 1 }],
        ["their_pack", { count: 1 }],
        ["their_assign", { team: "billing" }],
        ["their_refund", { cents: 1 }],
      ],
      { extraTools, approve: () => false },
    );
    expect([ran, theirs]).toEqual([[], ["saving 1", "saved 1"]]);
    expect(told.slice(1)).toEqual([
      has('{"packed":1}'),
      has("legal"),
      has("not approved"),
    ]);
    expect(events.find(({ type }) => type === "progress").value).toEqual({
      packed: 0,
    });
    expect(JSON.stringify(events)).not.toContain("4242");
    expect(JSON.stringify(schemaOf("their_assign"))).toContain('["legal"]');
  });

  test("toolFields reach the definitions that they are for", async () => {
    const mark = { marked: "here" };
    const fields = {
      mcp: { _meta: mark },
      "ai-sdk": { providerOptions: { own: mark } },
      bedrock: { toolSpec: { description: "here" } },
      gemini: { description: "here" },
      "gemini-interactions": { description: "here" },
    }[surface];
    const { sent } = await turn([ADD], {
      extraTools: [echo],
      toolFields: (name) => /add|echo/.test(name) && (fields ?? mark),
    });
    expect(JSON.stringify(sent).match(/"here"/g)).toHaveLength(2);
  });
});

test("choices that strict mode would refuse switch it off for that tool", () => {
  const strictWith = (teams) =>
    out.openai
      .toolOptions({ only: ["add", "assign"], choices: { teams } })
      .tools.map((tool) => tool.function.strict);
  const many = Array.from({ length: 1001 }, (_, i) => `team ${i}`);
  expect([["a"], many, ['the "A" team']].map(strictWith)).toEqual([
    [true, true],
    [true, false],
    [true, false],
  ]);
});
