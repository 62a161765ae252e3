import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
  type NodeIncomingMessageLike,
} from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { audit } from "./audit.js";
import context from "./context.js";
import { loadChoices } from "./desk/agents.js";
import { register } from "./generated/tools/mcp.js";

const handle = toNodeHandler(
  createMcpHandler(() => {
    const server = new McpServer(
      { name: "support-desk", version: "1.0.0" },
      {
        instructions:
          "The support desk of an office-furniture shop. Money is in US cents.",
      },
    );
    register(server, {
      context,
      // Read for each request, so a new agent can be chosen at once.
      choices: () => loadChoices(context.db),
      middleware: [audit],
    });
    return server;
  }),
);

// Without these checks, any web page that the user opens could call the tools.
const guards = [localhostHostValidation(), localhostOriginValidation()];

const http = createServer((request, response) => {
  if (guards.every((allows) => allows(request, response))) {
    // The MCP SDK's type needs this under `exactOptionalPropertyTypes`.
    void handle(request as NodeIncomingMessageLike, response);
  }
});

http.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  const { port } = http.address() as AddressInfo;
  console.log(`Serving MCP at http://127.0.0.1:${port}/mcp`);
});
