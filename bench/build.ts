import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { drizzleApp, kyselyApp, UNRELATED_FILE, type App } from "./apps.js";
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

/** The whole project, less our output: the least that a compiler plugin such as typia costs. */
const COMPILER = [
  join(ROOT, "node_modules/typescript-6/bin/tsc"),
  "-p",
  "tsconfig.peer.json",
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
    ...Object.fromEntries(
      range(1500).map((i) => [`src/app/service${i}.ts`, service(i)]),
    ),
    "src/types/index.ts": `export * from "./stay.js";\nexport * as money from "./money.js";\n`,
    "src/types/stay.ts": "export interface Stay { nights: number }\n",
    "src/types/money.ts": "export interface Price { cents: number }\n",
    "src/tools/imported.ts": `import type * as types from "../types/index.js";
export interface Quote { stay: import("../types/stay.js").Stay; price: types.money.Price }
/** Quotes a stay. @tool */
export function quote(quote: Quote): number { return quote.price.cents; }\n`,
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

function peakMemory(work: string, project: Project, peerArgs: string[]): Row {
  project.write(
    "memory.cjs",
    'process.on("exit", () => console.log(process.resourceUsage().maxRSS));',
  );
  project.remove(OUT, "node_modules");
  const [ours, peer] = [[BIN], peerArgs].map(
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
    work,
    ours: `${ours!.toFixed(0)} MB`,
    peer: `${peer!.toFixed(0)} MB`,
    ratio: peer! / ours!,
    target: 1,
  };
}

async function watchedEdit(
  work: string,
  { project, toolFile, edited }: App,
  peerArgs: string[],
  target: number,
): Promise<Row> {
  const watcher = spawn(process.execPath, [BIN, "--watch"], {
    cwd: project.dir,
    stdio: ["ignore", "pipe", "ignore"],
  });
  let edits = 0;
  try {
    await once(watcher.stdout, "data");
    return await race(work, {
      before: () => sleep(1000),
      ours: () => {
        project.write(toolFile, edited(edits++));
        return once(watcher.stdout, "data");
      },
      peer: () => project.node(...peerArgs),
      target,
      rounds: 3,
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
  yield firstRun("First generate, 1,000 tools", large, 1.5);
  yield peakMemory("Peak memory, 1,000 tools", large, PEER);
  yield firstRun(
    "40 tools in files that import three SDKs",
    new Project(toolFiles(40, SDKS)),
    4,
  );
  yield firstRun(
    "11 tools in a 1,500-file app, with import types and barrels",
    app,
    2,
  );
  app.write(
    ".prettierrc",
    '{ "singleQuote": true, "semi": false, "printWidth": 100 }',
  );
  yield firstRun("The same, with its own Prettier style", app, 2);
  for (const command of ["generate", "check"])
    yield race(`\`${command}\` with nothing changed, 1,000 tools`, {
      ours: () => large.node(BIN, command),
      peer: () => large.node(...PEER),
      target: 10,
    });
  const toolFile = "src/tools/part50.ts";
  const source = toolFiles(1000)[toolFile]!;
  const edited = (count: number) =>
    source.replace("guest: string;", `guest: string; edit${count}?: 1;`);
  yield watchedEdit(
    "One edit under `--watch`, 1,000 tools",
    { project: large, toolFile, edited },
    PEER,
    10,
  );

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

/** Against the compiler, since ts-json-schema-generator cannot read an ORM's types. */
export async function* appRows(): AsyncGenerator<Row> {
  for (const [name, make] of [
    ["Drizzle and zod app", drizzleApp],
    ["Kysely app", kyselyApp],
  ] as const) {
    const app = make();
    const { project } = app;
    project.write(
      "tsconfig.peer.json",
      JSON.stringify({ extends: "./tsconfig.json", exclude: [OUT] }),
    );
    const sides = {
      ours: () => project.node(BIN),
      peer: () => project.node(...COMPILER),
      rounds: 3,
    };
    let edits = 0;
    yield race(`${name}, first run`, {
      ...sides,
      before: () => project.remove(OUT, "node_modules"),
      target: 3.5,
    });
    yield race(`${name}, after an unrelated edit`, {
      ...sides,
      before: () =>
        appendFileSync(
          join(project.dir, UNRELATED_FILE),
          `export const edit${edits++} = 1;\n`,
        ),
      target: 20,
    });
    yield watchedEdit(
      `${name}, one tool edited under \`--watch\``,
      app,
      COMPILER,
      20,
    );
    yield peakMemory(`${name}, peak memory`, project, COMPILER);
  }
}
