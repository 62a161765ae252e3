import { beforeEach, expect, test } from "vitest";
import { project } from "../support/project.js";

const app = project(
  {
    "src/schemas.ts": `
      import { Validate, ValidatorConstraint } from "class-validator";
      import { z } from "zod";
      import { z as z3 } from "zod/v3";
      function isFree(name: string): Promise<boolean> {
        (globalThis as any).checked.push(name);
        return name === "crash" ? Promise.reject(new Error("down")) : Promise.resolve(name !== "taken");
      }
      const name = z.string().refine((name) => isFree(name));
      export const Four = z.object({ name, tag: z.string().refine(Boolean).optional() });
      export const Rest = Four.omit({ name: true });
      export const Three = z3.object({ name: z3.string().refine(isFree) });
      @ValidatorConstraint()
      class IsFree { validate(name: string) { return isFree(name); } }
      export class Dto { @Validate(IsFree) name!: string; }`,
    "src/tools.ts": `
      import type { z } from "zod";
      import type { z as z3 } from "zod/v3";
      import type { Dto, Four, Rest, Three } from "./schemas.js";
      /** Takes. @tool */
      export const four = (input: z.infer<typeof Four>) => input;
      /** Takes. @tool */
      export const rest = (input: z.infer<typeof Rest>) => input;
      /** Takes. @tool */
      export const three = (input: z3.infer<typeof Three>) => input;
      /** Takes. @tool */
      export const dto = (input: Dto) => input;`,
  },
  { experimentalDecorators: true },
);
await app.generate("anthropic");
const out = await app.load();

let checked;
beforeEach(() => {
  checked = globalThis.checked = [];
});

// Vitest fails the run on a rejection that nobody handles.
test.each(["four", "three", "dto"])(
  "%s: a rule that gives a promise without being async holds or fails",
  async (tool) => {
    for (const name of ["crash", "taken"])
      expect(out.parseArguments(tool, { name }).error).toEqual({
        kind: "failed",
        message: expect.stringContaining("asynchronous"),
      });
    checked.length = 0;
    const { validate } = out.schemas[tool]["~standard"];
    expect((await validate({ name: "taken" })).issues).toHaveLength(1);
    expect(await validate({ name: "free" })).toEqual({
      value: { name: "free" },
    });
    expect(checked).toEqual(["taken", "free"]);
  },
);

test("a schema that leaves out the asynchronous part need not be waited for", () => {
  expect(out.parseArguments("rest", { tag: "a" }).ok).toBe(true);
});
