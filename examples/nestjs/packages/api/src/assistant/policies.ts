import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import {
  Injectable,
  type OnModuleDestroy,
  type OnModuleInit,
} from "@nestjs/common";
import { mcpTools, type ExtraTool } from "../generated/tools";

const READING = ["list_directory", "read_text_file"];

/** The shop's policy documents, read through a third party's MCP server. */
@Injectable()
export class Policies implements OnModuleInit, OnModuleDestroy {
  tools: ExtraTool[] = [];
  private readonly client = new Client({ name: "shop", version: "1.0.0" });

  async onModuleInit(): Promise<void> {
    const server =
      require.resolve("@modelcontextprotocol/server-filesystem/dist/index.js");
    const folder = join(__dirname, "../../policies");
    await this.client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [server, folder],
        stderr: "ignore",
      }),
    );
    // The server can also write and move files. Those tools are not taken.
    this.tools = await mcpTools(this.client, {
      prefix: "policies_",
      only: READING,
      readonly: READING,
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.client.close();
  }
}
