import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, posix, relative, resolve } from "node:path";
import { up } from "empathic/find";
import {
  CONFIG_FILE,
  DEFAULT_OUT,
  DEFAULT_PROVIDERS,
  loadConfig,
} from "../../config.js";
import { TrackedFs, toPosix } from "../../support/tracked-fs.js";
import { readJsonFile } from "../../support/json-file.js";
import type { ProviderId } from "../../providers/index.js";
import {
  loadProjects,
  type SourceProject,
} from "../../read/program/tsconfig.js";
import { excludeFromBiome } from "./biome.js";
import { indentOf } from "./json-edits.js";
import { addScripts } from "./scripts.js";

type Manifest = Partial<
  Record<"scripts" | "dependencies" | "devDependencies", Record<string, string>>
> & { type?: string };

const SCHEMA = "node_modules/toolwright/toolwright.schema.json";

const PROVIDER_OF_SDK: Record<string, ProviderId> = {
  openai: "openai",
  "@anthropic-ai/sdk": "anthropic",
  "@google/genai": "gemini",
  "@aws-sdk/client-bedrock-runtime": "bedrock",
  "@modelcontextprotocol/server": "mcp",
  "@modelcontextprotocol/sdk": "mcp",
  ai: "ai-sdk",
};

const tsconfigText = (hasNodeTypes: boolean): string => `{
  "compilerOptions": {
    "target": "es2022",
    "module": "nodenext",${hasNodeTypes ? '\n    "types": ["node"],' : ""}
    "strict": true,
    "skipLibCheck": true,
    "rootDir": "src",
    "outDir": "dist"
  },
  "include": ["src"]
}
`;

const FIRST_TOOL = `/**
 * Count the words in a text.
 * @tool count_words
 * @readonly
 */
export function countWords(text: string): number {
  return text.split(/\\s+/).filter(Boolean).length;
}
`;

/** Adds whatever a first run needs and the project lacks. Overwrites nothing. */
export async function init(): Promise<number> {
  create("package.json", '{\n  "private": true,\n  "type": "module"\n}\n');
  const manifest = (readJsonFile(resolve("package.json")).value ??
    {}) as Manifest;
  const installed = { ...manifest.dependencies, ...manifest.devDependencies };
  const isNew =
    loadConfig({}, new TrackedFs()).tsconfig === resolve("tsconfig.json") &&
    create("tsconfig.json", tsconfigText("@types/node" in installed));
  const disk = new TrackedFs();
  const projects = loadProjects(disk, loadConfig({}, disk).tsconfig);
  const folder = sourceFolder(projects);
  if (!create(CONFIG_FILE, configText(installed, folder)))
    console.log(`Kept ${CONFIG_FILE}.`);
  addScripts(manifest.scripts ?? {});
  excludeFromBiome(
    loadConfig({}, new TrackedFs()).out,
    installed["@biomejs/biome"],
  );

  if (projects.length === 0) create(posix.join(folder, "tools.ts"), FIRST_TOOL);
  if (isNew && manifest.type !== "module")
    console.log(
      "This package is CommonJS, which has no top-level await. To change that: `npm pkg set type=module`.",
    );
  console.log("Next: mark functions with @tool, and run `npm run tools`.");
  return 0;
}

const fromHere = (path: string): string => toPosix(relative(".", path));

/** Where new files are seen by the project's own compiler. */
function sourceFolder(projects: SourceProject[]): string {
  const folders = projects
    .flatMap(({ sources }) => sources.files)
    .map((file) => /^[^./][^/]*(?=\/)/.exec(fromHere(file))?.[0] ?? ".");
  if (folders.includes("src")) return "src";
  const rootDir = projects[0]?.options.rootDir;
  if (rootDir && fromHere(rootDir)) return fromHere(rootDir);
  return (
    ["lib", "app", "."].find((name) => folders.includes(name)) ??
    folders[0] ??
    "src"
  );
}

function configText(installed: object, folder: string): string {
  const found = Object.entries(PROVIDER_OF_SDK).flatMap(([sdk, id]) =>
    sdk in installed ? id : [],
  );
  const providers = [...new Set(found.length > 0 ? found : DEFAULT_PROVIDERS)];
  // A workspace may have installed the package further up.
  const schema = fromHere(up(SCHEMA) ?? SCHEMA).replace(/^(?!\.)/, "./");
  const out = posix.join(folder, posix.relative("src", DEFAULT_OUT));
  const lines = [
    `"$schema": ${JSON.stringify(schema)}`,
    ...(out === DEFAULT_OUT ? [] : [`"out": ${JSON.stringify(out)}`]),
    `"providers": [${providers.map((id) => `"${id}"`).join(", ")}]`,
  ];
  const indent = indentOf("package.json");
  return `{\n${indent}${lines.join(`,\n${indent}`)}\n}\n`;
}

function create(path: string, text: string): boolean {
  if (existsSync(path)) return false;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: "wx" });
  console.log(`Created ${path}.`);
  return true;
}
