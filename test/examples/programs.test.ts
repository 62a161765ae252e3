import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import {
  Client,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { project, ROOT } from "../support/project.js";

const EXAMPLES = join(ROOT, "examples");

/** Without the providers' keys and addresses, nothing can leave loopback. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(OPENAI|ANTHROPIC)_/i.test(name),
  ),
);

const script = (file) => ["--import", "tsx", join(EXAMPLES, file)];

/** Standard input stays open, so a program that waits on it times out. */
async function output(file) {
  const options = { cwd: ROOT, env, timeout: 100_000 };
  const run = promisify(execFile);
  return (await run(process.execPath, script(file), options)).stdout;
}

test("the demo prints the reply that each provider expects", async () => {
  const printed = await output("support-desk/src/demo.ts");
  const [openai, anthropic] = printed
    .match(/^\[$.*?^\]$/gms)
    .map((json) => JSON.parse(json));
  expect(
    openai.map(({ role, tool_call_id, content }) => [
      role,
      tool_call_id,
      JSON.parse(content),
    ]),
  ).toMatchObject([
    ["tool", "call_1", [{ subject: "Lamp arrived cracked" }]],
    ["tool", "call_2", { name: "Example Bakery", phone: null }],
    ["tool", "call_3", { cents: 4500 }],
  ]);
  const saying = (text) => expect.stringContaining(text);
  expect(anthropic).toMatchObject([
    {
      role: "user",
      content: [
        { tool_use_id: "toolu_1", content: saying('"cents":4500') },
        { tool_use_id: "toolu_2", content: saying("shipped"), is_error: true },
        { tool_use_id: "toolu_3", content: saying("priorty"), is_error: true },
      ],
    },
  ]);
});

test("without a key, the chat plays its script and ends by itself", async () => {
  const printed = await output("support-desk/src/chat.ts");
  expect(printed).toContain("This chat is a script");
  expect(printed).toMatch(
    /Refunding 4500 cents on ord_5001\n.*Allow refund_order.*\n.*✓ refund_order/,
  );
  expect(printed).toContain("resolved ticket 1.");
});

test("the desk serves MCP over HTTP, to local pages only", async () => {
  const server = spawn(
    process.execPath,
    script("support-desk/src/mcp-http.ts"),
    {
      cwd: ROOT,
      env: { ...env, PORT: "0" },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  onTestFinished(() => void server.kill());
  const [url] = String(await once(server.stdout, "data")).match(/http:\S+/);

  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  expect((await client.listTools()).tools).toHaveLength(39);
  const order = await client.callTool({
    name: "get_order",
    arguments: { id: "ord_5001" },
  });
  expect(order.structuredContent).toMatchObject({ total: 27900 });
  await client.close();

  const headers = { origin: "https://example.com" };
  expect((await fetch(url, { method: "POST", headers })).status).toBe(403);
});

test.each(["ai-sdk", "standard-schema"])(
  "the %s example runs its tool",
  async (name) => {
    expect(await output(`frameworks/src/${name}.ts`)).toContain(
      "2030-01-07T10:45:00.000Z",
    );
  },
);

test("the weather example builds from its sources alone, and runs", () => {
  const files = [
    "package.json",
    "tsconfig.json",
    "src/main.ts",
    "src/weather.ts",
  ];
  const weather = project(
    Object.fromEntries(
      files.map((file) => [
        file,
        fs.readFileSync(join(EXAMPLES, "weather", file)),
      ]),
    ),
  );
  expect(weather.cli()).toMatchObject({ status: 0 });
  expect(weather.compile()).toBe("");
  const { stdout } = weather.node("dist/main.js");
  expect(stdout).toContain('"highs":[-2,0]');
  expect(stdout).toContain("days: must be at most 3");
});

test("a triage ends with a typed answer, after one that did not fit", async () => {
  const printed = await output("support-desk/src/triage.ts");
  expect(printed).toContain("Ticket 1: priority high, tags damaged, refund.");
  expect(printed).toContain("Next: refund $45.00 on ord_5001.");
});
