import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { project } from "../support/project.js";
import { AT, BOOKED, CALENDAR } from "./calendar.js";
import { connect } from "./mcp-clients.js";
import { handlerV2, listen, SERVERS } from "./mcp-servers.js";

const INFO = { name: "calendar", version: "1" };

const calendar = project({
  "src/tools.ts": CALENDAR,
  "src/v1.ts": `
    import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
    import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
    import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
    import { callTool, register, tools } from "./generated/tools/mcp.js";

    const server = new McpServer({ name: "calendar", version: "1" });
    register(server, { context: { log: [] } });
    await server.connect(new StdioServerTransport());

    export const listed: Tool[] = tools;
    export const called = (): Promise<CallToolResult> =>
      callTool({ name: "guests" }, { context: { log: [] } });`,
  "src/v2.ts": `
    import type { CallToolResult, McpServer, Server, Tool } from "@modelcontextprotocol/server";
    import { callTool, register, tools } from "./generated/tools/mcp.js";

    declare const server: McpServer | Server;
    const context = { log: [] };
    register(server, { context, approve: (call) => call.name === "cancel" && call.arguments.id > 0 });
    // @ts-expect-error The tools need their context.
    register(server);
    export const listed: Tool[] = tools;
    export const called: CallToolResult = await callTool({ name: "guests" }, { context });`,
});
await calendar.generate("mcp");
const { mcp } = await calendar.load("mcp");

async function overHttp(serverKind, clientKind, { onAsk, ...options } = {}) {
  const [toHandler, ServerClass] = SERVERS[serverKind];
  const log = [];
  const handler = await toHandler(() => {
    const server = new ServerClass(INFO);
    mcp.register(server, { context: { log }, ...options });
    return server;
  });
  return { log, ...(await connect(clientKind, await listen(handler), onAsk)) };
}

test("the output fits the types of both SDKs", () => {
  expect(calendar.compile()).toBe("");
});

describe.each([
  ["v2 McpServer", "v2 on 2026"],
  ["v2 Server", "v2 on 2026"],
  ["v1 McpServer", "v1"],
  ["v1 Server", "v2 on 2025"],
])("%s with a %s client, over HTTP", (server, client) => {
  const open = (options?) => overHttp(server, client, options);

  test("lists the catalog", async () => {
    expect((await open()).tools).toEqual(mcp.tools);
  });

  test("repairs arguments, and gives results that fit their schema", async () => {
    const { call } = await open();
    const booked = await call("book", { at: AT, minutes: "5", fee: "7" });
    expect(booked.structuredContent).toEqual(BOOKED);
    expect(JSON.parse(booked.content[0].text)).toEqual(BOOKED);
    expect(await call("guests")).toMatchObject({
      content: [{ text: '[{"name":"A"}]' }],
      structuredContent: { result: [{ name: "A" }] },
    });
    const found = await call("find", { name: "A" });
    expect(JSON.stringify(found)).not.toContain("secret");
    expect((await call("find", { name: "B" })).isError).toBeFalsy();
  });

  test("answers failures as isError, and unknown tools as -32602", async () => {
    const { call } = await open();
    expect(await call("book", { at: "soon" })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/at: .*"soon"/) }],
    });
    expect(await call("sync")).toMatchObject({
      isError: true,
      content: [{ text: "The call failed." }],
    });
    await expect(call("nothing")).rejects.toMatchObject({ code: -32602 });
  });

  test("sends content() as blocks", async () => {
    expect((await (await open()).call("chart")).content).toMatchObject([
      { type: "text", text: "Your week" },
      { type: "image", mimeType: "image/png", data: "AQI=" },
      { type: "resource", resource: { blob: "AQI=" } },
    ]);
  });

  test("only limits what is listed and what runs", async () => {
    const { tools, call } = await open({ only: ["lookup"] });
    expect(tools.map(({ name }) => name)).toEqual(["guests"]);
    await expect(call("sync")).rejects.toMatchObject({ code: -32602 });
  });

  test.each([
    ["accept", ["cancelled 7"]],
    ["decline", []],
    ["cancel", []],
  ])("asks for approval, and hears %s", async (action, ran) => {
    const asked = [];
    const onAsk = ({ message }) => (asked.push(message), { action });
    const { call, log } = await open({ onAsk });
    const { isError = false } = await call("cancel", { id: "7" });
    await call("cancel", { id: "none" });
    expect([log, isError]).toEqual([ran, ran.length === 0]);
    expect(asked).toEqual([expect.stringMatching(/cancel[^]*"id": 7/)]);
  });

  test("denies a client that cannot ask, unless approve decides", async () => {
    const denied = await (await open()).call("cancel", { id: 7 });
    expect(denied.content[0].text).toContain("not approved");
    const { call, log } = await open({ approve: () => true });
    await call("cancel", { id: 7 });
    expect(log).toEqual(["cancelled 7"]);
  });

  test("passes cancellation to the function", async () => {
    const { call, log } = await open();
    const control = new AbortController();
    const waiting = call("wait", {}, { signal: control.signal });
    await vi.waitUntil(() => log.length, 10_000);
    control.abort("Closed");
    await expect(waiting).rejects.toThrow(/Closed/);
    await vi.waitUntil(() => log.includes("stopped"), 10_000);
  });
});

test("a v1 server works over stdio", async () => {
  const target = { args: ["--import", "tsx", "src/v1.ts"], cwd: calendar.dir };
  const { call } = await connect("v1", target, () => ({ action: "accept" }));
  expect((await call("cancel", { id: 7 })).isError).toBeFalsy();
});

test("a 2025 client on stateless HTTP is denied", async () => {
  const onAsk = () => ({ action: "accept" });
  const { call, log } = await overHttp("v2 McpServer", "v1", { onAsk });
  expect((await call("cancel", { id: 7 })).isError).toBe(true);
  expect(log).toEqual([]);
});

test("v2 keeps the server's own tools", async () => {
  const handler = handlerV2(() => {
    const server = new McpServer(INFO);
    server.registerTool("own", {}, () => ({ content: [] }));
    mcp.register(server, { only: ["guests"] });
    return server;
  });
  const { tools } = await connect("v1", await listen(handler));
  expect(tools.map(({ name }) => name)).toEqual(["own", "guests"]);
});

test("v1 refuses to let either set of tools hide the other", () => {
  const own = (server) => server.registerTool("own", {}, () => ({}));
  const [first, second] = [new McpServerV1(INFO), new McpServerV1(INFO)];
  own(first);
  expect(() => mcp.register(first)).toThrow(/tools\/list/);
  mcp.register(second);
  expect(() => own(second)).toThrow(/tools\/list/);
});

test("maxResultLength bounds the text and the structured content alike", async () => {
  const list = (count) =>
    mcp.callTool(
      { name: "guests", arguments: { count } },
      { maxResultLength: 1000 },
    );
  const [fitting, long] = [await list(70), await list(80)];
  expect(fitting.structuredContent.result).toHaveLength(70);
  expect([long.isError, long.structuredContent]).toEqual([true, undefined]);
  expect(long.content[0].text).toContain("succeeded");
  expect(long.content[1].text).toMatch(/\[Cut: .*\]$/);
});

test("a result that JSON cannot hold still reaches the client", async () => {
  const { call } = await overHttp("v2 McpServer", "v1");
  const { content } = await call("book", { at: AT, minutes: 1e15 });
  expect(content[0].text).toContain("succeeded");
  expect(content[1].text).toContain('"until":"Invalid Date"');
});
