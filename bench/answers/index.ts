import { execSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Output } from "ai";
import { z } from "zod";
import { BIN, OUT, Project, ROOT } from "../projects.js";
import { CORPUS } from "./corpus.js";

/** Gives the answer. Undefined, or a throw, is a refusal. */
type Parser = (text: string) => unknown;

const zodReport = z.object({
  status: z.enum(["open", "in_progress", "closed"]),
  summary: z.string(),
  totalCents: z.number(),
  urgent: z.boolean(),
  labels: z.array(z.enum(["bug", "idea", "billing"])),
  steps: z.array(z.object({ action: z.string(), minutes: z.number() })),
  ownerName: z.string().nullish(),
});

const BAML = `
class Step {
  action string
  minutes int
}
class Report {
  status "open" | "in_progress" | "closed"
  summary string
  totalCents int
  urgent bool
  labels ("bug" | "idea" | "billing")[]
  steps Step[]
  ownerName string?
}
function Write() -> Report {
  client "openai/unused"
  prompt #"{{ ctx.output_format }}"#
}`;

/** BAML's native library is large, so these two are installed only for this benchmark. */
function installPeers(): NodeJS.Require {
  const folder = fs.mkdtempSync(join(new Project({}).dir, "peers-"));
  fs.writeFileSync(join(folder, "package.json"), "{}");
  execSync(
    "npm install --ignore-scripts --no-audit --no-fund @boundaryml/baml@0.226.2 @typia/utils@14.0.6",
    { cwd: folder, stdio: ["ignore", "ignore", "inherit"] },
  );
  return createRequire(join(folder, "package.json"));
}

async function parsers(): Promise<Record<string, Parser>> {
  const corpus = fs.readFileSync(join(ROOT, "bench/answers/corpus.ts"), "utf8");
  const [type] = /export interface Report \{[^]*?\n\}/.exec(corpus)!;
  const project = new Project({ "src/report.ts": `/** @answer */\n${type}` });
  project.node(BIN);
  const { parseAnswer } = await project.load(`${OUT}/parse.ts`);

  const require = installPeers();
  const { LlmJson } = require("@typia/utils");
  const schema = { ...z.toJSONSchema(zodReport), $defs: {} };
  const validate = LlmJson.validate(schema);
  process.env.BAML_LOG = "off";
  const { BamlRuntime } = require("@boundaryml/baml");
  const baml = BamlRuntime.fromFiles("baml", { "baml/report.baml": BAML }, {});
  const context = baml.createContextManager();
  const output = Output.object({ schema: zodReport });
  return {
    Toolwright: (text) => parseAnswer("Report", text).value,
    "AI SDK, `Output.object`": (text) =>
      output.parseCompleteOutput({ text }, {} as never),
    "typia, `LlmJson`": (text) => {
      const { success, data } = LlmJson.parse(text, schema);
      return success && validate(data).success ? data : undefined;
    },
    BAML: (text) =>
      baml.parseLlmResponse("Write", text, false, context, null, null, {}),
  };
}

/** A peer may keep an unknown key, or give null for what is absent. Neither counts against it. */
function normalised(value: unknown): unknown {
  const { ownerName, ...others } = zodReport.safeParse(value).data ?? {};
  return typeof ownerName === "string" ? { ...others, ownerName } : others;
}

/** With `byKind`, also which kinds each parser refuses needlessly or gets wrong. */
export async function answersReport(byKind: boolean): Promise<string> {
  const readable = CORPUS.filter(({ meant }) => meant).length;
  const lines = [
    `${CORPUS.length} model-written malformed answers, of which ${readable} have one reading.\n`,
    "| Parser | Recovered rightly | Refused | Accepted wrongly |",
    "| --- | --- | --- | --- |",
  ];
  const notes: string[] = [];
  for (const [name, parse] of Object.entries(await parsers())) {
    const counts = { right: 0, refused: 0, wrong: 0 };
    const missed = new Set<string>();
    for (const { kind, text, meant } of CORPUS) {
      const value = await Promise.resolve(text)
        .then(parse)
        .catch(() => undefined);
      const isRight = isDeepStrictEqual(normalised(value), meant);
      const verdict =
        value === undefined ? "refused" : isRight ? "right" : "wrong";
      counts[verdict]++;
      if (verdict !== (meant ? "right" : "refused"))
        missed.add(`${kind} (${verdict})`);
    }
    lines.push(`| ${name} | ${Object.values(counts).join(" | ")} |`);
    notes.push(`\n${name}: ${[...missed].join(", ")}.`);
  }
  return [...lines, ...(byKind ? notes : [])].join("\n");
}
