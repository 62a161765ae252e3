import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { tinyModel } from "./model.js";

/** Starts `llama-server`, from the PATH, on loopback. */
export async function startLlama() {
  const dir = fs.mkdtempSync(join(tmpdir(), "toolwright-llama-"));
  const [model, log] = [join(dir, "tiny.gguf"), join(dir, "log")];
  fs.writeFileSync(model, tinyModel());
  const port = await unusedPort();
  const output = fs.openSync(log, "w");
  const flags = `--host 127.0.0.1 --port ${port} --offline --no-webui --jinja --threads 1 --parallel 1 --seed 1 --temp 1 --top-k 0 --top-p 1 --min-p 0`;
  const server = spawn(
    "llama-server",
    ["--model", model, ...flags.split(" ")],
    {
      stdio: ["ignore", output, output],
    },
  );
  const stop = () => {
    server.kill();
    fs.closeSync(output);
    fs.rmSync(dir, { recursive: true });
  };
  const url = `http://127.0.0.1:${port}`;
  const checkHealth = async () => {
    if (!(await fetch(`${url}/health`)).ok) throw new Error("Still loading.");
  };
  try {
    await once(server, "spawn");
    await vi.waitFor(checkHealth, 30_000);
  } catch (cause) {
    const said = fs.readFileSync(log, "utf8");
    stop();
    throw new Error(`llama-server did not start. Is it on the PATH?\n${said}`, {
      cause,
    });
  }
  let seen = 0;
  return {
    url,
    stop,
    /** Since the last call. The server logs such a fault, and answers with no grammar. */
    grammarFaults() {
      const all = fs.readFileSync(log, "utf8");
      const lines = all.slice(seen).split("\n");
      seen = all.length;
      return lines.filter((line) =>
        /pars\w+ grammar|schema conversion/i.test(line),
      );
    },
  };
}

async function unusedPort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}
