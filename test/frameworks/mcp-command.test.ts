import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { deskCalls } from "../support/desk-calls.js";
import { BIN, project, ROOT } from "../support/project.js";
import { CALENDAR } from "./calendar.js";
import { connect } from "./mcp-clients.js";

const SERVE = ["mcp", "--context", "src/context.ts"];
const accept = () => ({ action: "accept" });

const calendar = project({
  "src/tools.ts": CALENDAR,
  "src/context.ts": `
    import { writeSync } from "node:fs";

    console.log("loading");
    setInterval(() => {}, 1000);
    function push(line: string) {
      process.stdout.write("stream: " + line);
      writeSync(1, "descriptor: " + line);
    }
    export default { log: { push } };`,
});

test.each(["v2 on 2026", "v2 on 2025", "v1"])(
  "serves a %s client, with all printing kept off the protocol",
  async (kind) => {
    const target = { args: [BIN, ...SERVE], cwd: calendar.dir };
    const { call, seen } = await connect(kind, target, accept);
    const printed = (text) =>
      vi.waitUntil(() => seen.stderr.includes(text), 10_000);

    expect((await call("cancel", { id: 7 })).isError).toBeFalsy();
    await printed("stream: cancelled 7descriptor: cancelled 7");

    expect(JSON.stringify(await call("sync"))).not.toContain("secret");
    await printed("sync failed: Error: postgres");

    const control = new AbortController();
    const waiting = call("wait", {}, { signal: control.signal });
    await printed("waiting");
    control.abort("Closed");
    await expect(waiting).rejects.toThrow(/Closed/);
    await printed("stopped");
    expect(seen.errors).toEqual([]);
  },
);

test("answers piped input and exits, though a timer is open", () => {
  const input = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';
  const options = { cwd: calendar.dir, input, encoding: "utf8" };
  const ran = spawnSync(process.execPath, [BIN, ...SERVE], options);
  expect([ran.status, ran.stderr]).toEqual([0, "loading\n"]);
  expect(JSON.parse(ran.stdout)).toMatchObject({ id: 1, result: {} });
});

test("fails with the diagnostics when the tools cannot be read", () => {
  const empty = project({ "src/tools.ts": "export {};" });
  expect(empty.cli("mcp")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("@tool"),
  });
});

describe("the support desk's 39 tools list and run", () => {
  const cwd = join(ROOT, "examples/support-desk");

  async function expectAllToRun({ tools, call }) {
    const names = (list) => list.map(({ name }) => name).sort();
    expect(tools).toHaveLength(39);
    expect(names(tools)).toEqual(names(deskCalls));
    for (const { name, arguments: args } of deskCalls) {
      const { isError, content } = await call(name, args);
      expect(isError && `${name}: ${content[0].text}`).toBeFalsy();
    }
  }

  test("over stdio", async () => {
    const target = { args: [BIN, ...SERVE], cwd };
    await expectAllToRun(await connect("v1", target, accept));
  });

  test("over HTTP", async () => {
    const server = spawn(
      process.execPath,
      ["--import", "tsx", "src/mcp-http.ts"],
      {
        cwd,
        env: { ...process.env, PORT: "0" },
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    onTestFinished(() => void server.kill());
    const [line] = await once(createInterface(server.stdout), "line");
    const url = new URL(line.split(" ").at(-1));
    await expectAllToRun(await connect("v2 on 2026", url, accept));
  });
});
