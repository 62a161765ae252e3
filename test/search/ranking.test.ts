import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { createRanker } from "../../templates/runtime/search/ranking.js";
import { indexTools } from "../../templates/runtime/search/word-index.js";
import { OUT, project } from "../support/project.js";

const shop = project({
  "src/tools.ts": readFileSync(join(import.meta.dirname, "fixtures/shop.txt")),
  "src/main.ts": `
    import { searchTools, type ToolName } from "./generated/tools/index.js";
    searchTools("refund", { limit: 3, only: ["billing"] }) satisfies ToolName[];
    // @ts-expect-error no such group
    searchTools("refund", { only: ["biling"] });`,
});
await shop.generate("openai");
const { searchTools } = await shop.load();

test.each([
  ["another ending", "refunding orders", "refundOrder"],
  ["a description", "I want my money back", "refundOrder"],
  ["a name as it is written", "list_invoices", "list_invoices"],
  ["an acronym in a name", "http", "pingHTTPServer"],
  ["a name with a dash", "trackParcel", "track-parcel"],
  ["an enum value", "what is overdue?", "list_invoices"],
  ["a parameter", "host", "pingHTTPServer"],
  ["a parameter's description", "machine", "pingHTTPServer"],
  ["a group", "basics", "greet"],
  ["an example", "correios", "track-parcel"],
  ["a misspelling", "invoises", "list_invoices"],
  ["a verb's synonym", "create a coupon", "newCoupon"],
  ["Chinese", "明天天气怎么样", "zh"],
  ["Russian in another case", "отменить гостиницу", "ru"],
  ["part of a German compound", "Lieferadressen andern", "de"],
  ["Korean with another ending", "회의 예약", "ko"],
  ["Thai", "อาหาร", "th"],
])("finds a tool by %s", (_, query, name) => {
  expect(searchTools(query)[0]).toBe(name);
});

test("limit and only bound the list, and no word in common gives none", () => {
  expect(searchTools("coupon", { limit: 1 })).toHaveLength(1);
  expect(searchTools("coupon", { limit: 0 })).toEqual([]);
  expect(searchTools("refund greet", { only: ["basics"] })).toEqual(["greet"]);
  for (const query of ["", "the of", "xylophone", "constructor __proto__"])
    expect(searchTools(query)).toEqual([]);
});

test("one intent of a query does not fill the list", () => {
  const tools = [
    ...["daily", "weekly", "monthly"].map((period) => ({
      name: `${period}_sales_report`,
    })),
    { name: "send_email" },
    ...Array.from({ length: 20 }, (_, i) => ({ name: `filler_${i}` })),
  ];
  const rank = createRanker(indexTools(tools));
  expect(rank("Make a sales report. Email it.", 3, () => true)).toContain(3);
});

test("names and groups are typed", () => {
  expect(shop.compile()).toBe("");
});

test("only a bundle that imports searchTools holds the index", async () => {
  const holdsIndex = async (contents) => {
    const stdin = { contents, resolveDir: join(shop.dir, OUT) };
    const { outputFiles } = await build({
      stdin,
      bundle: true,
      write: false,
      format: "esm",
    });
    return outputFiles[0].text.includes('"coupon:');
  };
  expect(await holdsIndex(`export { searchTools } from "./index.ts"`)).toBe(
    true,
  );
  expect(
    await holdsIndex(
      `export { dispatch } from "./index.ts"; export * from "./openai.ts"`,
    ),
  ).toBe(false);
});

test("`toolwright search` prints what searchTools gives", () => {
  const { stdout } = shop.cli("search", "delete", "coupon", "--limit", "2");
  expect(searchTools("delete coupon")).toEqual(["dropCoupon", "newCoupon"]);
  expect(stdout).toBe(
    "dropCoupon  Removes a coupon.\nnewCoupon   Issues a coupon.\n",
  );
});

test("list advises search only for a large catalog, and names what it would miss", () => {
  expect(shop.cli("list").stdout).not.toMatch(/search|confused/);
  const tool = (name, words) =>
    `/** ${words}\n * @tool */\nexport function ${name}() {}\n`;
  const many = Array.from({ length: 130 }, (_, i) =>
    tool(`report${i}`, `Reports figure ${i}.`),
  );
  const large = project({
    "src/tools.ts": [
      ...many,
      tool("closeTicket", "Closes a support ticket."),
      tool("ticketClose", "Close the support ticket."),
      tool("vague", "Does it."),
    ].join(""),
  });
  expect(JSON.parse(large.cli("list", "--json").stdout).search).toEqual({
    isAdvised: true,
    confusable: [["closeTicket", "ticketClose"]],
    unfindable: ["vague"],
  });
});
