import { describe, expect, test, vi } from "vitest";
import { connect } from "../frameworks/mcp-clients.js";
import { listen, SERVERS } from "../frameworks/mcp-servers.js";
import { BIN } from "../support/project.js";
import { openShop } from "./shop.js";
import { connectInMemory } from "./surfaces.js";

const { shop, out } = await openShop({
  "src/context.ts": `
    export default { shop: { user: "ann", ran: [] } };
    export const choices = Promise.resolve({ teams: ["billing"], tags: [] });`,
});
const INFO = { name: "shop", version: "1" };
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const EIGHT_MB = { bytes: 8_000_000 };

describe.each([
  ["v2 McpServer", "v2 on 2026"],
  ["v1 Server", "v1"],
])("%s with a %s client, over HTTP", (serverKind, clientKind) => {
  async function open(options, user = "ann") {
    const [toHandler, ServerClass] = SERVERS[serverKind];
    const handler = await toHandler(() => {
      const server = new ServerClass(INFO);
      out.mcp.register(server, options);
      return server;
    });
    const headers = { Authorization: user };
    return connect(clientKind, await listen(handler), undefined, headers);
  }
  const userOf = ({ header }) => header("AUTHORIZATION");

  test("context, only and choices are found for each request", async () => {
    const ran = { ann: [], bob: [] };
    const options = {
      context: async (request) => ({ shop: { ran: ran[userOf(request)] } }),
      only: (request) =>
        ({ ann: ["save", "assign"], bob: ["assign"] })[userOf(request)],
      choices: (request) => ({ teams: [`${userOf(request)}-team`], tags: [] }),
    };
    const [ann, bob, stranger] = await Promise.all(
      ["ann", "bob", "eve"].map((user) => open(options, user)),
    );
    expect([ann, bob, stranger].map(({ tools }) => tools.length)).toEqual([
      2, 1, 0,
    ]);
    expect(bob.tools[0].inputSchema.properties.team.enum).toEqual(["bob-team"]);
    expect((await bob.call("assign", { team: "ann-team" })).isError).toBe(true);
    await expect(bob.call("save", { note: "b" })).rejects.toMatchObject({
      code: -32602,
    });
    await ann.call("save", { note: "a" });
    expect(ran).toEqual({ ann: ["saving a", "saved a"], bob: [] });
  });

  test("a lookup's exception goes to onEvent, and not to the client", async () => {
    const causes = [];
    const onEvent = ({ result }) => causes.push(result.error.cause.message);
    const fail = () => Promise.reject(new Error("secret"));
    const { call } = await open({ context: fail, onEvent });
    expect((await call("save", { note: "a" })).content[0].text).toBe(
      "The call failed.",
    );
    await expect(open({ only: fail, onEvent })).rejects.toThrow(
      "The call failed.",
    );
    expect(causes).toEqual(["secret", "secret"]);
  });

  test("a client's writes never overlap, and hold up no other client", async () => {
    let release;
    const ran = [];
    const held = new Promise((resolve) => (release = resolve));
    const middleware = [
      (call, next) =>
        call.arguments.note === "held" ? held.then(next) : next(),
    ];
    const options = { context: { shop: { ran } }, middleware };
    const [ann, bob] = [await open(options), await open(options, "bob")];
    const notes = ["held", ..."abcdefgh"];
    const saving = notes.map((note) => ann.call("save", { note }));
    await bob.call("add", { a: 1, b: 1 });
    await bob.call("crash");
    release();
    await Promise.all(saving);
    const steps = ran.map((line) => line.split(" ")[0]);
    expect(steps).toEqual(notes.flatMap(() => ["saving", "saved"]));
  });

  test("what a generator yields is sent as progress", async () => {
    const heard = [];
    const onprogress = (progress) => heard.push(progress);
    await (await open({})).call("pack", { count: 2 }, { onprogress });
    expect(heard).toEqual([
      { progress: 1, message: '{"packed":0}' },
      { progress: 2, message: '{"packed":1}' },
    ]);
  });

  test("a large image is sent, and an @external tool is not listed", async () => {
    const { call, tools } = await open({});
    expect((await call("photo", EIGHT_MB)).content[0].type).toBe("image");
    expect(tools.map(({ name }) => name)).not.toContain("locate");
  });
});

test("calls keep the order of their arrival, however long each context takes", async () => {
  const ran = [];
  const waits = [20, 10, 0];
  const context = () => sleep(waits.shift()).then(() => ({ shop: { ran } }));
  const client = await connectInMemory((server) =>
    out.mcp.register(server, { context }),
  );
  await Promise.all(
    [..."abc"].map((note) =>
      client.callTool({ name: "save", arguments: { note } }),
    ),
  );
  expect(ran.filter((line) => line.startsWith("saved")).join()).toBe(
    "saved a,saved b,saved c",
  );
});

test("the next write waits for a cancelled one, and a timeout stops no later call", async () => {
  const ran = [];
  const slow = async () => (
    ran.push("start"),
    await sleep(30),
    ran.push("end")
  );
  const extraTools = [{ name: "slow", inputSchema: {}, run: slow }];
  const options = { context: { shop: { ran } }, extraTools };
  const send = (name, args?, more?) =>
    out.mcp.callTool({ name, arguments: args }, { ...options, ...more });
  const control = new AbortController();
  const cancelled = send("slow", {}, { signal: control.signal });
  await vi.waitUntil(() => ran.length, { interval: 1 });
  control.abort();
  await cancelled;
  await send("save", { note: "a" });
  expect(ran).toEqual(["start", "end", "saving a", "saved a"]);
  expect((await send("count")).content[0].text).toContain("timed out");
  expect((await send("save", { note: "b" })).isError).toBeUndefined();
});

test("a plain string is sent as text alone", async () => {
  const options = { context: { shop: { ran: [] } }, approve: () => true };
  const params = { name: "refund", arguments: { cents: 1 } };
  expect(await out.mcp.callTool(params, options)).toEqual({
    content: [{ type: "text", text: "Refunded." }],
  });
  expect(
    out.mcp.tools.find(({ name }) => name === "refund").outputSchema,
  ).toBeUndefined();
});

test("ignoreKeys drops a host's keys, unless the tool takes them", async () => {
  const params = { name: "add", arguments: { a: 1, b: 2, toolCallId: "x" } };
  const ignoreKeys = ["toolCallId", "a"];
  expect((await out.mcp.callTool(params)).isError).toBe(true);
  expect(
    (await out.mcp.callTool(params, { ignoreKeys })).structuredContent,
  ).toEqual({ sum: 3 });
});

test("over stdio: instructions, ignored keys, choices, and a result too large to send", async () => {
  const flags = [
    "--context",
    "src/context.ts",
    "--ignore-keys",
    "toolCallId,action",
  ];
  const args = [BIN, "mcp", ...flags, "--instructions", "Be brief."];
  const { client, call, seen } = await connect("v2 on 2026", {
    args,
    cwd: shop.dir,
  });
  expect(client.getInstructions()).toBe("Be brief.");
  expect(await call("photo", EIGHT_MB)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("over the limit") }],
  });
  const assigned = await call("assign", { team: "billing", action: "send" });
  expect([assigned.content[0].text, seen.errors]).toEqual([
    "billing,nobody",
    [],
  ]);
});
