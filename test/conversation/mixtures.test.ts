// Seeded conversations that mix every option, against servers that refuse a bad history.
import { expect, test } from "vitest";
import { z } from "zod";
import { answersProject, TOOLS } from "../answers/project.js";
import { serve } from "./server.js";
import { frozen, PROVIDERS } from "./shop.js";
import { call, calling, saying, WIRES } from "./wires/index.js";

const app = answersProject({ "src/tools.ts": TOOLS });
await app.generate(...PROVIDERS);
const out = await app.load(...PROVIDERS);

const CONVERSATIONS = 20;
const RUNS = 6;
const ANSWERS = ['{"priority":"low"}', '{"priority":"soon"}'];
const KEPT = {
  "openai-responses": { previous_response_id: "earlier" },
  "gemini-interactions": { previous_interaction_id: "earlier" },
};
const throughJson = (value) => JSON.parse(JSON.stringify(value));

function picker(seed) {
  return (...options) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return options[Math.floor((seed / 2 ** 32) * options.length)];
  };
}

/** Each call has a number of its own, by which its function is known to have run. */
function script(pick, cut) {
  let count = 0;
  const anyCall = (isCut) => {
    const n = ++count;
    if (isCut) cut.add(n);
    const [name, args] = pick(
      ["write", { n }],
      ["wipe", { n }],
      ["dial", { n }],
      ["search_tools", { query: "wipe" }],
      ["final_answer", pick(...ANSWERS)],
    );
    return call(`call${n}`, name, args);
  };
  return Array.from({ length: RUNS * 4 }, () => {
    const isCut = pick(true, false, false, false, false, false);
    const size = pick(0, 1, 1, 2, 3);
    const calls = Array.from({ length: size }, () => anyCall(isCut));
    const reply = size ? calling(...calls) : saying(pick(...ANSWERS));
    const fault = pick("status", ...Array.from({ length: 11 }));
    return { ...reply, ...(isCut && { stop: "cut" }), fault };
  });
}

async function converse(id, pick) {
  const [ran, cut, approved] = [[], new Set(), new Set()];
  const { client } = await serve(WIRES[id], script(pick, cut));
  const inputSchema = z.object({ n: z.number().refine(async () => true) });
  let control;
  const tool = (name, approval) => ({
    name,
    inputSchema,
    approval,
    run({ n }) {
      ran.push({ n, isAllowed: !approval || approved.has(n) });
      if (n % 7 === 0) control.abort();
    },
  });
  const dial = { name: "dial", inputSchema, external: true };
  const extraTools = [tool("write", false), tool("wipe", true), dial];
  const kept = pick(KEPT[id], undefined);
  let state = { messages: [WIRES[id].prompt("Hello")] };
  for (let runs = 0; runs < RUNS; runs++) {
    const { messages, pending = [], decisions = {} } = throughJson(state);
    const { approvals = {}, external = {} } = decisions;
    for (const each of pending.filter(() => pick(true, true, false))) {
      if (each.external) external[each.id] = "Answered.";
      else if ((approvals[each.id] = pick(true, true, false)))
        approved.add(each.arguments.n);
    }
    if (runs > 0 && pick(pending.length === 0, pending.length === 0, true))
      messages.push(WIRES[id].prompt("Go on."));
    control = new AbortController();
    state = await out[id]
      .run({
        client,
        request: frozen({ ...WIRES[id].request(messages), ...kept }),
        signal: control.signal,
        extraTools,
        approvals,
        external,
        stream: pick(true, false),
        maxTurns: pick(1, 2, 4, 4),
        answer: pick("Triage", undefined),
        answerAsTool: pick(true, false),
        search: pick("all", false),
        nativeSearch: pick(true, false),
        cache: pick("5m", undefined),
        only: pick([], undefined),
        choice: pick(undefined, undefined, "required", { name: "write" }),
      })
      .catch((error) => {
        if (!error.message.includes("a scripted failure")) throw error;
        return { messages: error.messages };
      });
  }
  return { ran, cut };
}

test.each(PROVIDERS)("%s: no call runs twice, cut or unasked", async (id) => {
  let runCount = 0;
  for (let seed = 1; seed <= CONVERSATIONS; seed++) {
    const { ran, cut } = await converse(id, picker(seed * 7919));
    const wrong = ran.filter(
      ({ n, isAllowed }, at) =>
        !isAllowed || cut.has(n) || ran.findIndex((each) => each.n === n) < at,
    );
    expect(wrong, `seed ${seed}`).toEqual([]);
    runCount += ran.length;
  }
  expect(runCount).toBeGreaterThan(0);
});
