import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { Server as ServerV1 } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  createMcpHandler,
  McpServer,
  Server,
} from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";

export const handlerV2 = (create) => toNodeHandler(createMcpHandler(create));

async function handlerV1(create) {
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
  });
  await create().connect(transport);
  return (request, response) => transport.handleRequest(request, response);
}

export const SERVERS = {
  "v2 McpServer": [handlerV2, McpServer],
  "v2 Server": [handlerV2, Server],
  "v1 McpServer": [handlerV1, McpServerV1],
  "v1 Server": [handlerV1, ServerV1],
};

export async function listen(handler) {
  const http = createServer(handler).listen(0, "127.0.0.1");
  onTestFinished(() => void http.close().closeAllConnections());
  await once(http, "listening");
  return new URL(`http://127.0.0.1:${http.address().port}/mcp`);
}
