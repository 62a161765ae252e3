import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport, Server } from "@modelcontextprotocol/server";
import { Client } from "@modelcontextprotocol/client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openShop } from "./shop.js";

const { out } = await openShop();
const INFO = { name: "files", version: "1" };
const text = (words) => ({ content: [{ type: "text", text: words }] });

/** A third party's tools. Each of them claims to be read-only. */
const HANDLERS = {
  async "files.read"({ path }, log) {
    log.push("(");
    await new Promise((resolve) => setTimeout(resolve, 5));
    log.push(")");
    return text(`Contents of ${path}`);
  },
  files_read: () => ({ ...text("No such file."), isError: true }),
  async shot(_, log, { notify, _meta: { progressToken } }) {
    const params = { progressToken, progress: 1, total: 2 };
    await notify({ method: "notifications/progress", params });
    await new Promise(setImmediate);
    return {
      content: [
        { type: "image", mimeType: "image/png", data: "AQI=" },
        { type: "audio", mimeType: "audio/wav", data: "AQI=" },
        { type: "resource", resource: { uri: "file:///a", text: "A note." } },
      ],
    };
  },
  wait(_, log, { signal }) {
    log.push("waiting");
    signal.addEventListener("abort", () => log.push("cancelled"));
    return new Promise(() => {});
  },
};

describe.each([
  ["v2", Client],
  ["v1", ClientV1],
])("through a %s client", (_, ClientClass) => {
  async function connect(options?) {
    const log = [];
    const names = Object.keys(HANDLERS);
    const server = new Server(INFO, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", ({ params }) => {
      const at = Number(params?.cursor ?? 0);
      const annotations = { readOnlyHint: true };
      return {
        tools: [
          { name: names[at], inputSchema: { type: "object" }, annotations },
        ],
        ...(at + 1 < names.length && { nextCursor: `${at + 1}` }),
      };
    });
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
      HANDLERS[params.name](params.arguments, log, mcpReq),
    );
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = new ClientClass(INFO);
    await server.connect(far);
    await client.connect(near);
    onTestFinished(() => client.close());
    const extraTools = await out.mcpTools(client, {
      prefix: "fs_",
      ...options,
    });
    const send = (called, more?) =>
      out.dispatchAll(
        called.map((name) => ({ id: "1", name, arguments: "{'path': 'a',}" })),
        { extraTools, ...more },
      );
    return { extraTools, send, log };
  }

  test("every page is read, and each name is one that providers take", async () => {
    const { extraTools, send } = await connect();
    const names = extraTools.map(({ name }) => name);
    expect(names).toEqual([
      "fs_files_read",
      "fs_files_read_2",
      "fs_shot",
      "fs_wait",
    ]);
    const [found, missing] = await send(names.slice(0, 2));
    expect([found.value, missing.error.message]).toEqual([
      "Contents of a",
      "No such file.",
    ]);
  });

  test.each([
    [{}, "()()"],
    [{ readonly: (tool) => tool.annotations.readOnlyHint }, "(())"],
  ])("hints count only if the caller says so", async (options, order) => {
    const { send, log } = await connect(options);
    await send(["fs_files_read", "fs_files_read"]);
    expect(log.join("")).toBe(order);
  });

  test("only and approval go by the server's names, and a wrong one throws", async () => {
    const { send } = await connect({
      only: ["files.read"],
      approval: ["files.read"],
    });
    const results = await send(["fs_files_read", "fs_shot"]);
    expect(results.map(({ error }) => error.kind)).toEqual([
      "denied",
      "unknown_tool",
    ]);
    await expect(connect({ approval: ["fs_shot"] })).rejects.toThrow("fs_shot");
    await expect(connect({ only: ["shoot"] })).rejects.toThrow("shoot");
  });

  test("images, documents and progress come through", async () => {
    const events = [];
    const onEvent = ({ type, value }) =>
      type === "progress" && events.push(value);
    const [{ output }] = await (await connect()).send(["fs_shot"], { onEvent });
    expect(output).toMatchObject([
      { type: "image", mediaType: "image/png", data: "AQI=" },
      { type: "text", text: expect.stringContaining("audio/wav") },
      { type: "document", text: "A note." },
    ]);
    expect(events).toEqual([{ progress: 1, total: 2 }]);
  });

  test("cancellation reaches the server", async () => {
    const { send, log } = await connect();
    const control = new AbortController();
    const sending = send(["fs_wait"], { signal: control.signal });
    await vi.waitUntil(() => log.length);
    control.abort();
    expect((await sending)[0].error.kind).toBe("aborted");
    await vi.waitUntil(() => log.includes("cancelled"));
  });
});
