import { expect, test } from "vitest";
import { project } from "../support/project.js";

const many = (count, each, joint) =>
  Array.from({ length: count }, (_, i) => each(i)).join(joint);

test("a wide object and a large union compile on TypeScript 5.4, and work", async () => {
  const app = project(
    {
      "src/tools.ts": `/** Sets. @tool */
      export function set(
        options: { ${many(700, (i) => `option${i}?: string`, "; ")} },
        event: ${many(1100, (i) => `{ type: "e${i}"; n: number }`, " | ")},
      ) {}`,
    },
    { types: [] },
  );
  await app.generate("openai");
  expect(app.compile("typescript-5")).toBe("");
  const { parseArguments } = await app.load();
  const sent = { options: { option699: 1 }, event: { type: "E1099", n: 1 } };
  expect(parseArguments("set", sent).value).toEqual({
    options: { option699: "1" },
    event: { type: "e1099", n: 1 },
  });
});
