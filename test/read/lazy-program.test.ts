import { inspect } from "node:util";
import { expect, test } from "vitest";
import { readBothWays } from "../support/both-ways.js";
import { project } from "../support/project.js";
import { AWKWARD_PROJECTS } from "./awkward-projects.js";

test.each(Object.entries(AWKWARD_PROJECTS))(
  "sees what the whole program sees: %s",
  async (
    _,
    { files, options, shows = /gift/, lacks = /^never$/, closed = /^never$/ },
  ) => {
    const p = project(files, { types: [], lib: ["es2022"], ...options });
    const { tools, diagnostics, opened } = await readBothWays(p);
    expect(diagnostics).toEqual([]);
    const shown = inspect([tools[0].arguments, tools[0].result], {
      depth: null,
    }).replace(/\s+/g, "");
    expect(shown).toMatch(shows);
    expect(shown).not.toMatch(lacks);
    expect(opened.join()).not.toMatch(closed);
  },
);

test("finds what a late tool file needs, after attempts that ended early", async () => {
  const ids = Array.from({ length: 30 }, (_, i) => i + 10);
  const typesOf = (id) => ([20, 39].includes(id) ? `own${id}` : "shared");
  const files = ids.flatMap((id) => [
    [
      `src/${typesOf(id)}.ts`,
      `export interface Order { ${typesOf(id)}: string }`,
    ],
    [
      `src/tool${id}.ts`,
      `import type { Order } from "./${typesOf(id)}.js";
      /** Takes. @tool */ export function take${id}(order: Order) {}`,
    ],
  ]);
  const p = project(Object.fromEntries(files), { types: [] });
  const { tools, diagnostics } = await readBothWays(p);
  expect(diagnostics).toEqual([]);
  expect(tools.map((tool) => tool.arguments.properties[0].name)).toEqual(
    ids.map(typesOf),
  );
});
