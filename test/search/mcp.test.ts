import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as v2 from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { McpServer as ServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.js";

const shop = project({
  "src/tools.ts": readFileSync(join(import.meta.dirname, "fixtures/shop.txt")),
});
await shop.generate("mcp");
const { mcp } = await shop.load("mcp");

const INFO = { name: "test", version: "1" };
const SEARCH = { name: "search_tools", arguments: { query: "money back" } };
const names = async (client) =>
  (await client.listTools()).tools.map(({ name }) => name);

function serverOf(Server, options = {}) {
  const server = new Server(INFO);
  mcp.register(server, { search: true, ...options });
  return server;
}

test.each([
  ["v2", McpServer, v2.Client],
  ["v1", ServerV1, ClientV1],
])(
  "on %s, a found tool joins the list of that connection alone",
  async (_, Server, Client) => {
    const connect = async () => {
      const [near, far] = v2.InMemoryTransport.createLinkedPair();
      const client = new Client(INFO);
      await Promise.all([serverOf(Server).connect(far), client.connect(near)]);
      onTestFinished(() => client.close());
      return client;
    };
    const [mine, theirs] = [await connect(), await connect()];
    const heard = [];
    mine.fallbackNotificationHandler = async ({ method }) =>
      void heard.push(method);
    expect((await mine.callTool(SEARCH)).content[0].text).toMatch(
      /refundOrder.*cents/,
    );
    expect([await names(mine), await names(theirs), heard]).toEqual([
      ["refundOrder", "greet", "search_tools"],
      ["greet", "search_tools"],
      ["notifications/tools/list_changed"],
    ]);
    expect(
      (await mine.callTool({ name: "refundOrder", arguments: { cents: 5 } }))
        .content[0].text,
    ).toBe("5");
  },
);

test("without a session, call_tool reaches the tools within only", async () => {
  const handler = createMcpHandler(() =>
    serverOf(McpServer, { only: ["billing"] }),
  );
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  const client = new v2.Client(INFO);
  await client.connect(
    new v2.StreamableHTTPClientTransport(new URL("http://localhost/mcp"), {
      fetch,
    }),
  );
  onTestFinished(() => client.close());
  const through = (name, args) =>
    client.callTool({
      name: "call_tool",
      arguments: { name, arguments: args },
    });
  await client.callTool(SEARCH);
  expect(await names(client)).toEqual(["search_tools", "call_tool"]);
  expect((await through("refundOrder", { cents: 5 })).content[0].text).toBe(
    "5",
  );
  await expect(through("dropCoupon", {})).rejects.toThrow(/no tool named/);
});
