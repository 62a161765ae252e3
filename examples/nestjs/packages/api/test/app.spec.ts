import {
  Client,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { INestApplication } from "@nestjs/common";
import { Test } from "@nestjs/testing";
import { scriptedClient, type ScriptedCall } from "toolwright/testing";
import { AppModule } from "../src/app.module";
import { Model } from "../src/assistant/model";

const model = { name: "test", client: jest.fn() };
const clients: Client[] = [];
let app: INestApplication;
let url: string;

beforeAll(async () => {
  const module = await Test.createTestingModule({ imports: [AppModule] })
    .overrideProvider(Model)
    .useValue(model)
    .compile();
  app = module.createNestApplication();
  await app.listen(0, "127.0.0.1");
  url = await app.getUrl();
});

afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await app.close();
});

describe("the assistant", () => {
  /** Has the model make these calls, and gives what it is told of each. */
  async function play(...calls: ScriptedCall[]): Promise<string[]> {
    const client = scriptedClient("openai", [{ calls }, { text: "Done." }]);
    model.client.mockResolvedValue(client);
    const response = await fetch(`${url}/assistant`, {
      method: "POST",
      headers: {
        authorization: "Bearer token-1",
        "content-type": "application/json",
      },
      body: JSON.stringify({ question: "Can I return my kettle?" }),
    });
    expect(await response.json()).toMatchObject({ text: "Done." });
    const messages: { content: string }[] = client.requests[1].messages;
    return messages.slice(-calls.length).map(({ content }) => content);
  }

  it("calls tools of both packages and of the file server", async () => {
    const [profile, orders, policy] = await play(
      { name: "get_profile" },
      { name: "list_orders", arguments: { status: "shipped" } },
      { name: "policies_read_text_file", arguments: { path: "returns.md" } },
    );
    expect(JSON.parse(profile)).toEqual({
      email: "c1@example.com",
      plan: "plus",
    });
    expect(JSON.parse(orders)).toEqual([
      { id: "A-100", item: "Kettle", status: "shipped" },
    ]);
    expect(policy).toContain("returned for 30 days");
  });

  it("does not take the file server's tools that write", async () => {
    const [told] = await play({ name: "policies_write_file" });
    expect(told).toMatch(/no tool|unknown tool/i);
  });

  it("enforces the DTOs' rules", async () => {
    const [list, cancel] = await play(
      { name: "list_orders", arguments: { limit: 51 } },
      { name: "cancel_order", arguments: { orderId: "101", reason: "Late." } },
    );
    expect(list).toMatch(/limit.*50/);
    expect(cancel).toMatch(/orderId.*match/);
  });

  it("cannot cancel another customer's order", async () => {
    const [told] = await play({
      name: "cancel_order",
      arguments: { orderId: "A-200", reason: "Late." },
    });
    expect(told).toContain("A-200 is not an open order.");
  });
});

describe("the MCP server", () => {
  async function connect(token: string): Promise<Client> {
    const client = new Client({ name: "test", version: "1.0.0" });
    clients.push(client);
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(
      new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit }),
    );
    return client;
  }

  it("lists a DTO's rules and texts, and no context", async () => {
    const { tools } = await (await connect("token-1")).listTools();
    const { properties } = tools.find(
      ({ name }) => name === "list_orders",
    )!.inputSchema;
    expect(Object.keys(properties!)).toEqual(["status", "limit"]);
    expect(properties!.limit).toMatchObject({
      type: "integer",
      maximum: 50,
      description: "How many orders to return.",
    });
  });

  it("answers each request for its own customer", async () => {
    const results = await Promise.all(
      ["token-1", "token-2"].map(async (token) =>
        (await connect(token)).callTool({ name: "get_profile" }),
      ),
    );
    expect(results.map((result) => result.structuredContent)).toEqual([
      { email: "c1@example.com", plan: "plus" },
      { email: "c2@example.com", plan: "free" },
    ]);
  });

  it("refuses a request without a token", async () => {
    expect((await fetch(`${url}/mcp`, { method: "POST" })).status).toBe(401);
  });
});
