import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

const shop = project({
  "src/tools.ts": `
    /** Refund an order.
     * @tool
     * @approval
     * @group money
     * @context ledger */
    export function refund(ledger: unknown[], cents?: number, at?: Date, note?: unknown) {
      return ledger.push([cents, at, note]);
    }
    /** Look up an order.
     * @tool */
    export function find(id: string, state: "open" | "paid") { return id + state; }`,
  "src/main.ts": `
    import { dispatch, parseArguments, type ToolCall } from "./generated/tools/index.js";

    declare const call: ToolCall;
    // @ts-expect-error The options are required.
    dispatch(call);
    // @ts-expect-error So is the context.
    dispatch(call, {});
    const context = { ledger: [] };
    // @ts-expect-error No such tool or group.
    dispatch(call, { context, only: ["mony"] });
    dispatch(call, {
      context,
      only: ["money", "find"],
      approve: (asked) => asked.name === "refund" && asked.arguments.at?.getDay() === 1,
      onEvent(event) {
        if (event.type !== "call_delta") return;
        if (event.name === "refund") event.partial.at satisfies string | null | undefined;
        // @ts-expect-error A preview may hold only the start of a word.
        else event.partial.state satisfies "open" | "paid" | undefined;
      },
    });
    parseArguments(call.name, call.arguments);
    // @ts-expect-error No such tool.
    parseArguments("refnud", "{}");`,
});
await shop.generate("openai");
const { dispatchAll } = await shop.load();

test("options, approvals and previews are typed by tool", () => {
  expect(shop.compile()).toBe("");
});

test("arguments cut off anywhere never run the function", async () => {
  const spellings = fc.constantFrom(
    (text) => text,
    (text) => `\`\`\`json\n${text}\n\`\`\``,
    (text) => JSON.stringify(text),
  );
  const args = fc.record({
    cents: fc.nat(),
    note: fc.jsonValue({ maxDepth: 2 }),
  });
  const property = fc.asyncProperty(args, spellings, async (value, spell) => {
    const json = JSON.stringify(value);
    const text = spell(json);
    const cuts = (whole) =>
      Array.from(whole, (_, end) => whole.slice(0, end)).filter((cut) =>
        cut.includes("{"),
      );
    // Cut after it was wrapped, and wrapped after it was cut.
    const calls = [...cuts(text), ...cuts(json).map(spell)].map((cut) => ({
      id: "1",
      name: "refund",
      arguments: cut,
    }));
    const options = { context: { ledger: [] }, approve: () => true };
    await dispatchAll(calls, options);
    expect(options.context.ledger).toEqual([]);
    const whole = spell(JSON.stringify({ cents: value.cents }));
    await dispatchAll([{ id: "1", name: "refund", arguments: whole }], options);
    expect(options.context.ledger).toHaveLength(1);
  });
  await fc.assert(property, { seed: 4, numRuns: 150 });
});

test("items that differ only in a refused value are not called duplicates", async () => {
  const p = project({
    "src/tools.ts": `/** Takes. @tool */\nexport function t(/** @uniqueItems */ xs: { id?: number }[]) {}`,
  });
  await p.generate("openai");
  const { parseArguments } = await p.load();
  const pathsOf = (text) =>
    parseArguments("t", text).error.issues.map(({ path }) => path);
  expect(pathsOf('{"xs":[{},{"id":"bad"}]}')).toEqual(["xs[1].id"]);
  expect(pathsOf('{"xs":[{"id":1},{"id":1}]}')).toEqual(["xs"]);
});
