import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { All, Controller, Req, Res } from "@nestjs/common";
import type { Customer } from "@shop/accounts";
import type { Request, Response } from "express";
import { CurrentCustomer } from "../auth/current-customer";
import { register } from "../generated/tools/mcp";
import { ToolOptions } from "../tools/tool-options";

// Without these checks, any web page that the user opens could reach the server.
const checks = [localhostHostValidation(), localhostOriginValidation()];

@Controller("mcp")
export class McpController {
  constructor(private readonly toolOptions: ToolOptions) {}

  /** Each request gets a server of its own, with its own customer. */
  @All()
  async handle(
    @CurrentCustomer() customer: Customer,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    if (!checks.every((allows) => allows(request, response))) return;
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: "shop", version: "1.0.0" });
      register(server, this.toolOptions.for(customer));
      return server;
    });
    await toNodeHandler(handler)(request, response, request.body);
  }
}
