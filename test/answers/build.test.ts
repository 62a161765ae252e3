import { join } from "node:path";
import * as prettier from "prettier";
import { expect, test } from "vitest";
import { PROVIDER_IDS } from "../../src/providers/index.js";
import { OUT, project } from "../support/project.js";
import { ANSWERS, answersProject, TOOLS } from "./project.js";

const USE = `import Anthropic from "@anthropic-ai/sdk";
import { run } from "./generated/tools/anthropic.js";
import { parseAnswer, type ToolEvent } from "./generated/tools/index.js";

const client = new Anthropic();
const request = { model: "m", max_tokens: 1, messages: [] };
const { answer } = await run({
  client,
  request,
  answer: "Triage",
  onEvent: (event) => event.type === "answer_delta" && event.partial.note?.length,
});
answer?.dueDate satisfies Date | undefined;
// @ts-expect-error it is no list
answer?.length;
// @ts-expect-error no such answer
await run({ client, request, answer: "Other" });
const plain = await run({ client, request, onEvent: (event: ToolEvent) => event });
plain.answer satisfies undefined;
const parsed = parseAnswer("Labels", "[]");
if (parsed.ok) parsed.value satisfies ("bug" | "idea")[];
`;

test("a project of answers alone is formatted and typed, and cannot drift", async () => {
  const app = answersProject({ "src/use.ts": USE }, { noUnusedLocals: true });
  const { files } = await app.generate(...PROVIDER_IDS);
  for (const { path, text } of files.filter(
    (file) => !file.path.includes("/"),
  )) {
    const filepath = join(app.dir, OUT, path);
    expect(await prettier.format(text, { filepath }), path).toBe(text);
  }
  expect(app.compile()).toBe("");
  app.write("src/answers.ts", ANSWERS.replace('"calm" | "angry"', '"calm"'));
  expect(app.compile()).toContain("parse.ts");
});

test("list, convert and diff know answers", () => {
  const app = answersProject();
  expect(app.cli().status).toBe(0);
  expect(app.cli("list").stdout).toMatch(/Triage +\| src\/answers.ts:4 /);
  app.write("saved.json", app.read(`${OUT}/catalog.json`));
  expect(app.cli("convert", "saved.json", "--to", "openai").stderr).toContain(
    "The answer Triage is left out",
  );
  const edited = ANSWERS.replace('"low" | ', "").replace(
    "type Mood",
    "type Temper",
  );
  app.write("src/answers.ts", edited);
  const { status, stdout } = app.cli("diff", "saved.json");
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /Breaking changes \(2\)[^]*`answer.priority`[^]*`Mood`: answer removed[^]*`Temper`: answer added/,
  );
});

test("an answer takes its share of Anthropic's strict budget", async () => {
  const optionals = Array.from({ length: 13 }, (_, i) => `o${i}?: string`).join(
    "; ",
  );
  const app = project({
    "toolwright.config.json": { strict: { anthropic: true } },
    "src/tools.ts": `/** Saves. @tool */\nexport function save(a: { ${optionals} }) {}\n/** @answer */\nexport type Report = { ${optionals} };`,
  });
  const { entries, answers } = (await app.inspect()).catalogs.get("anthropic");
  expect([answers[0].strict, entries[0].strict]).toEqual([true, false]);
});

test("what cannot be an answer stops the build", async () => {
  const source = `${TOOLS}
/** @answer */
type Private = { a: 1 };
/** @answer */
export type Page<T> = { items: T[] };
/** @answer */
export const value = 1;
/** @answer */
export interface Handler { run(): void }
/** @answer look */
export type Twin = string;
// @answer
export type Unmarked = string;`;
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining("`Private` to be exported"),
    expect.stringContaining("Page is generic"),
    "@answer is for a type or an interface.",
    expect.stringContaining("the method `run`"),
    "@answer has no effect outside a doc comment.",
    "A tool or another answer is named look too.",
  ]);
});

test("a schema library's checks hold for an answer, through `extends` too", async () => {
  const app = project({
    "src/answers.ts": `import { z } from "zod";
      export const review = z.object({ stars: z.number().max(5), slug: z.string().refine(async (s) => s === "hang" ? new Promise(() => {}) : s !== "taken") });
      /** @answer */
      export interface Review extends z.infer<typeof review> { final: boolean }`,
  });
  await app.generate("openai");
  const { openai } = await app.load("openai");
  const slugs = ["taken", "free", "hang"];
  const client = ({ response_format: format }) => {
    expect(format.json_schema.schema.properties.stars.maximum).toBe(5);
    const content = JSON.stringify({
      stars: 4,
      slug: slugs.shift(),
      final: true,
    });
    return {
      choices: [
        { finish_reason: "stop", message: { role: "assistant", content } },
      ],
    };
  };
  const { answer } = await openai.run({
    client,
    request: {},
    answer: "Review",
  });
  expect(answer).toEqual({ stars: 4, slug: "free", final: true });
  const signal = AbortSignal.timeout(20);
  const { stop } = await openai.run({
    client,
    request: {},
    answer: "Review",
    maxTurns: 1,
    signal,
  });
  expect(stop).toBe("aborted");
});
