import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";

const v2Client = (mode) => ({
  create: (info, options) =>
    new v2.Client(info, { ...options, versionNegotiation: { mode } }),
  Stdio: StdioClientTransport,
  Http: v2.StreamableHTTPClientTransport,
  elicitation: "elicitation/create",
  call: (client, params, options) => client.callTool(params, options),
});

const CLIENTS = {
  "v2 on 2026": v2Client({ pin: "2026-07-28" }),
  "v2 on 2025": v2Client("legacy"),
  v1: {
    create: (info, options) => new ClientV1(info, options),
    Stdio: StdioV1,
    Http: HttpV1,
    elicitation: ElicitRequestSchema,
    call: (client, params, options) =>
      client.callTool(params, undefined, options),
  },
};

/**
 * Connects an official client to a URL, or to `node` run with `{ args, cwd }`,
 * for the length of the test. `onAsk` answers elicitations.
 */
export async function connect(kind, target, onAsk?, headers = {}) {
  const { create, Stdio, Http, elicitation, call } = CLIENTS[kind];
  const capabilities = onAsk ? { elicitation: {} } : {};
  const client = create({ name: "test", version: "1" }, { capabilities });
  if (onAsk)
    client.setRequestHandler(elicitation, ({ params }) => onAsk(params));
  const transport =
    target instanceof URL
      ? new Http(target, { requestInit: { headers } })
      : new Stdio({ command: process.execPath, stderr: "pipe", ...target });
  const seen = { errors: [], stderr: "" };
  transport.stderr?.on("data", (chunk) => (seen.stderr += chunk));
  client.onerror = (error) => seen.errors.push(error);
  onTestFinished(() => client.close());
  await client.connect(transport);
  // Listing also makes the client check results against their output schemas.
  const { tools } = await client.listTools();
  return {
    client,
    tools,
    seen,
    call: (name, args?, options?) =>
      call(client, { name, arguments: args }, options),
  };
}
