import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished, vi } from "vitest";
import { BIN } from "./project.js";

export const until = (check) => vi.waitFor(check, { timeout: 30_000 });

/** Starts `toolwright --watch`, which ends with the test. */
export function watching(cwd, ...flags) {
  const child = spawn(process.execPath, [BIN, "--watch", ...flags], { cwd });
  const exit = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exit;
  });
  const self = { child, output: "" };
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => (self.output += text));
  return self;
}
