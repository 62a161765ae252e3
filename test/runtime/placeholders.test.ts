import { expect, test } from "vitest";
import { project } from "../support/project.js";

const app = project({
  "src/tools.ts": `/** Saves. @tool */
  export function save(a: {
    text?: string; count?: number; purge?: boolean; format?: "csv" | "pdf"; device?: "null" | "disk";
    /** @format date */ day?: string;
    due?: Date | null; note?: string | null; sizes?: (number | null)[]; owner?: { id: number };
  }) {}`,
});
await app.generate("mcp");
const { parseArguments } = await app.load();
const save = (raw) => parseArguments("save", raw);

test.each([
  [{ purge: "True" }, { purge: true }],
  [{ purge: "FALSE" }, { purge: false }],
  ["{'purge': True, 'count': None}", { purge: true }],
  [{ count: "null", format: "NULL", day: "null", owner: "null" }, {}],
  [
    { due: "null", sizes: ["null"] },
    { due: null, sizes: [null] },
  ],
])("%j is repaired", (sent, value) => {
  expect(save(sent).value).toStrictEqual(value);
  expect(save(sent).repairs.length).toBeGreaterThan(0);
});

test('"null" stays where the type takes it, even beside a repair', () => {
  const sent = { text: "null", note: "null", device: "null" };
  expect(save({ ...sent, count: "1" }).value).toEqual({ ...sent, count: 1 });
});

test.each([
  { count: "" },
  { format: " " },
  { day: "" },
  { due: "" },
  { owner: "" },
  { format: "None" },
])("%j is refused, with the advice to leave it out", (sent) =>
  expect(save(sent).error.message).toContain("leave it out"),
);

test("a required property gets no such advice, and no such repair", () => {
  for (const id of ["", "null"])
    expect(save({ owner: { id } }).error.message).toMatch(/number, got "\w*"$/);
});
