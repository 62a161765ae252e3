import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scriptedClient } from "../../src/testing/index.js";
import { project, ROOT } from "../support/project.js";
import { loadShop, PROVIDERS } from "./shop.js";
import { WIRES } from "./wires/index.js";

const out = await loadShop();
const SCRIPT = [
  {
    reasoning: "I need the order 🍋 first.",
    text: "Let me look.",
    calls: [
      { name: "find_order", arguments: { id: "A1" } },
      { name: "clear_notes" },
    ],
  },
  { text: "It came to 12.50." },
];

async function play(id, turns, stream = false) {
  const [client, ran, events] = [scriptedClient(id, turns), [], []];
  const outcome = await out[id].run({
    client,
    stream,
    request: WIRES[id].request(),
    context: { shop: { ran } },
    onEvent: (event) => events.push(event),
  });
  const joined = (kind) =>
    events.flatMap(({ type, text }) => (type === kind ? text : [])).join("");
  return { ...outcome, ran, joined, requests: client.requests };
}

describe.each(PROVIDERS)("%s", (id) => {
  test.each([false, true])(
    "plays calls, reasoning and text, stream: %s",
    async (stream) => {
      const run = await play(id, SCRIPT, stream);
      expect(run).toMatchObject({
        stop: "end",
        text: SCRIPT[1].text,
        ran: ["find A1", "clear all"],
      });
      expect(run.results.map((result) => result.id)).toEqual([
        "call_1",
        "call_2",
      ]);
      expect(run.joined("reasoning")).toBe(SCRIPT[0].reasoning);
      expect(run.joined("text")).toBe(SCRIPT[0].text + SCRIPT[1].text);
      expect(
        run.requests.map((body) => JSON.stringify(body).includes("1250")),
      ).toEqual([false, true]);
    },
  );

  test("leaves the same history either way", async () => {
    expect((await play(id, SCRIPT, true)).messages).toEqual(
      (await play(id, SCRIPT)).messages,
    );
  });
});

test("throws a scripted error, and names a script that is too short", async () => {
  await expect(play("openai", [new RangeError("Busy")])).rejects.toThrow(
    RangeError,
  );
  await expect(play("openai", [SCRIPT[0]])).rejects.toThrow(
    "no turn for request 2",
  );
  expect(() => scriptedClient("mcp", [])).toThrow("Use one of openai,");
});

test("the package gives it to import and require, typed as a client", async () => {
  const use = `import { scriptedClient } from "toolwright/testing";
    console.log(scriptedClient("gemini", [{ text: "Hi" }]).requests.length);`;
  const runs = PROVIDERS.map(
    (id, at) => `import { run as run${at} } from "./generated/tools/${id}.js";
      run${at}({ client: scriptedClient("${id}", []), request: { model: "m" } });`,
  );
  const app = project({
    "src/tools.ts": "/** @tool */ export function ping() {}",
    "src/a.mts": use + runs.join(""),
    "src/b.cts": use,
    "a.mjs": use,
    "b.cjs": `console.log(typeof require("toolwright/testing").scriptedClient);`,
  });
  fs.mkdirSync(join(app.dir, "node_modules"));
  fs.symlinkSync(ROOT, join(app.dir, "node_modules/toolwright"), "junction");
  await app.generate(...PROVIDERS);
  expect([app.compile(), app.node("a.mjs").output]).toEqual(["", "0\n"]);
  // Jest cannot require an ES module, as Node can.
  expect(app.node("--no-experimental-require-module", "b.cjs").output).toBe(
    "function\n",
  );
});
