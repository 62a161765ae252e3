// The tools run in a child process whose standard output is our standard
// error, and the protocol has a pipe of its own. So nothing that a tool, its
// logger or a program it starts may print can reach the client.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Socket } from "node:net";
import { basename } from "node:path";
import { PassThrough, type Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { DiagnosticError } from "../../model/diagnostic.js";
import {
  importBundle,
  missingContext,
  temporaryBundle,
  type LoadOptions,
} from "../bundle/loader.js";
import { exitSoon } from "../exit.js";

/** Set only for the child, to the path of the bundle that it serves. */
const BUNDLE_VARIABLE = "TOOLWRIGHT_MCP_BUNDLE";
const PROTOCOL_FD = 3;
const LAST_ANSWERS_MS = 200;
/** Room for arguments at their limit of 16 MiB, with their escapes. */
const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

interface ServerOptions {
  instructions?: string;
  ignoreKeys?: string[];
}

/** Serves the tools over stdio until the client hangs up. */
export async function serveMcp({
  instructions,
  ignoreKeys,
  ...load
}: LoadOptions & ServerOptions): Promise<number> {
  const bundle = process.env[BUNDLE_VARIABLE];
  delete process.env[BUNDLE_VARIABLE];
  const served = { instructions, ignoreKeys };
  return bundle
    ? exitSoon(await serve(bundle, served))
    : supervise(load, served);
}

/** The SDK is an optional peer, since no other command needs it. */
function requireSdk(): void {
  try {
    import.meta.resolve("@modelcontextprotocol/server");
  } catch {
    throw new DiagnosticError({
      message:
        "`toolwright mcp` needs the MCP server SDK, which is not installed.",
      fix: "Run `npm install --save-dev @modelcontextprotocol/server`.",
    });
  }
}

async function supervise(
  options: LoadOptions,
  { instructions, ignoreKeys }: ServerOptions,
): Promise<number> {
  requireSdk();
  const bundle = temporaryBundle();
  const flags = [
    instructions && `--instructions=${instructions}`,
    ignoreKeys && `--ignore-keys=${ignoreKeys.join()}`,
  ].filter((flag): flag is string => !!flag);
  // Started first, so that it loads the SDK while the tools are generated.
  const child = spawn(
    process.execPath,
    [...process.execArgv, process.argv[1]!, "mcp", ...flags],
    {
      // On Windows, a plain pipe takes no write while a read is waiting.
      stdio: ["ignore", 2, 2, "overlapped"],
      env: { ...process.env, [BUNDLE_VARIABLE]: bundle },
    },
  );
  const closed = once(child, "close");
  const protocol = child.stdio[PROTOCOL_FD] as Duplex;
  // A broken pipe means that one side has gone, which `closed` reports.
  protocol.on("error", () => undefined).pipe(process.stdout);
  process.stdout.on("error", () => protocol.destroy());
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => child.kill(signal));
  }

  let bundled = false;
  try {
    const { bundleTools } = await import("../bundle/index.js");
    bundled = await bundleTools(options, bundle);
  } finally {
    if (!bundled) child.kill();
  }
  if (!bundled) return 1;
  // This first byte tells the child that the bundle is written.
  protocol.write("\n");
  process.stdin.pipe(protocol);
  const [status] = await closed;
  process.stdin.destroy();
  return status ?? 1;
}

async function serve(
  bundle: string,
  { instructions, ignoreKeys }: ServerOptions,
): Promise<number> {
  const [{ McpServer }, { serveStdio, StdioServerTransport }] =
    await Promise.all([
      import("@modelcontextprotocol/server"),
      import("@modelcontextprotocol/server/stdio"),
    ]);
  const protocol = new Socket({ fd: PROTOCOL_FD, allowHalfOpen: true });
  const hungUp = new Promise((resolve) => {
    protocol.on("end", resolve).on("error", resolve);
  });
  await once(protocol, "readable");
  if (!protocol.read(1)) return 1;

  const tools = await importBundle(bundle);
  if (!tools) return 1;
  const missing = missingContext(tools, tools.table.keys());
  if (missing) console.error(`Some tools will fail. ${missing}`);

  const createServer = () => {
    const name = basename(process.cwd());
    const server = new McpServer({ name, version: "0.0.0" }, { instructions });
    tools.register(server, {
      context: tools.context,
      choices: tools.choices,
      ignoreKeys,
      onEvent(event) {
        if (event.type !== "result" || event.result.ok) return;
        const { kind, cause } = event.result.error;
        if (kind === "failed") console.error(`${event.name} failed:`, cause);
      },
    });
    return server;
  };
  const limits = { maxBufferSize: MAX_MESSAGE_BYTES };
  const requests = protocol.pipe(new PassThrough(), { end: false });
  const served = serveStdio(createServer, {
    transport: new StdioServerTransport(requests, protocol, limits),
    onerror: (error) => console.error(error.message),
  });
  await hungUp;
  // Requests piped in from a script arrive together with the end of input.
  await sleep(LAST_ANSWERS_MS);
  await served.close();
  protocol.end();
  return 0;
}
