import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  BIN,
  OUT,
  Project,
  range,
  ROOT,
  toolFiles,
  USER_CACHE,
} from "./projects.js";
import { race, type Row } from "./timing.js";

/** ts-json-schema-generator at its fastest, writing schemas and nothing else. */
const PEER = [
  join(
    ROOT,
    "node_modules/ts-json-schema-generator/bin/ts-json-schema-generator.js",
  ),
  ..."-f tsconfig.json -p src/tools/*.ts --no-type-check -o peer.json".split(
    " ",
  ),
];

const SDKS = `import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
export const clients = (): unknown[] => [new OpenAI(), new Anthropic(), new GoogleGenAI({})];
`;

function largeApp(): Project {
  const method = (i: number) =>
    `  step${i}(row: { id: string; total: number }): number {\n    return row.total * ${i} + this.depth();\n  }\n`;
  const service = (i: number) =>
    `${i % 50 ? `import { Service${i - 1} } from "./service${i - 1}.js";\n` : ""}export class Service${i} {
  depth(): number { return ${i % 50 ? `new Service${i - 1}().depth() + 1` : 0}; }\n${range(25).map(method).join("")}}\n`;
  return new Project({
    ".prettierrc": '{ "singleQuote": true, "semi": false, "printWidth": 100 }',
    ...Object.fromEntries(
      range(1500).map((i) => [`src/app/service${i}.ts`, service(i)]),
    ),
    ...toolFiles(
      10,
      `import { Service49 } from "../app/service49.js";\nexport const service = new Service49();\n`,
    ),
  });
}

function firstRun(
  work: string,
  project: Project,
  target?: number,
  before?: () => void,
): Promise<Row> {
  return race(work, {
    before: () => (project.remove(OUT, "node_modules"), before?.()),
    ours: () => project.node(BIN),
    peer: () => project.node(...PEER),
    target,
  });
}

function peakMemory(project: Project): Row {
  project.write(
    "memory.cjs",
    'process.on("exit", () => console.log(process.resourceUsage().maxRSS));',
  );
  project.remove(OUT, "node_modules");
  const [ours, peer] = [[BIN], PEER].map(
    (args) =>
      Number(
        project
          .node("-r", "./memory.cjs", ...args)
          .trim()
          .split("\n")
          .at(-1),
      ) / 1024,
  );
  return {
    work: "Peak memory, 1,000 tools",
    ours: `${ours!.toFixed(0)} MB`,
    peer: `${peer!.toFixed(0)} MB`,
    ratio: peer! / ours!,
    target: 1,
  };
}

async function watchedEdit(project: Project): Promise<Row> {
  const watcher = spawn(process.execPath, [BIN, "--watch"], {
    cwd: project.dir,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const file = "src/tools/part50.ts";
  const source = toolFiles(1000)[file]!;
  let edits = 0;
  try {
    await once(watcher.stdout, "data");
    return await race("One edit under `--watch`, 1,000 tools", {
      before: () => sleep(1000),
      ours: () => (
        project.write(
          file,
          source.replace(
            "guest: string;",
            `guest: string; edit${edits++}?: 1;`,
          ),
        ),
        once(watcher.stdout, "data")
      ),
      peer: () => project.node(...PEER),
      target: 10,
    });
  } finally {
    watcher.kill();
  }
}

export async function* buildRows(): AsyncGenerator<Row> {
  const [small, large, app] = [
    new Project(toolFiles(40)),
    new Project(toolFiles(1000)),
    largeApp(),
  ];
  yield firstRun("First generate, 40 tools", small, 2);
  yield firstRun("First generate, 1,000 tools", large, 2);
  yield peakMemory(large);
  yield firstRun(
    "40 tools in files that import three SDKs",
    new Project(toolFiles(40, SDKS)),
    4,
  );
  yield firstRun(
    "10 tools in a 1,500-file app with its own Prettier style",
    app,
    2,
  );
  for (const command of ["generate", "check"])
    yield race(`\`${command}\` with nothing changed, 1,000 tools`, {
      ours: () => large.node(BIN, command),
      peer: () => large.node(...PEER),
      target: 15,
    });
  yield watchedEdit(large);

  const fromSdk = `import type OpenAI from "openai";\n/** Embeds. @tool */\nexport function embed(request: OpenAI.EmbeddingCreateParams): void { void request; }\n`;
  yield firstRun(
    "41 tools, one with an SDK's type as its parameter",
    new Project({ ...toolFiles(40), "src/tools/sdk.ts": fromSdk }),
  );
  const emptyUserCache = () =>
    rmSync(USER_CACHE, { recursive: true, force: true });
  yield firstRun(
    "First run ever on a machine, 40 tools",
    small,
    undefined,
    emptyUserCache,
  );
  yield firstRun(
    "First run ever on a machine, the app with its own style",
    app,
    undefined,
    emptyUserCache,
  );
}
