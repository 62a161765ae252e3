import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { CONFIG_FILE, DEFAULT_PROVIDERS, loadConfig } from "../../config.js";
import { Inputs } from "../../inputs.js";
import { readJsonFile } from "../../json-file.js";
import type { ProviderId } from "../../providers/index.js";
import { SourceReader } from "../../read/index.js";

type Manifest = Partial<
  Record<"scripts" | "dependencies" | "devDependencies", Record<string, string>>
>;

const PROVIDER_OF_SDK: Record<string, ProviderId> = {
  openai: "openai",
  "@anthropic-ai/sdk": "anthropic",
  "@google/genai": "gemini",
  "@aws-sdk/client-bedrock-runtime": "bedrock",
  "@modelcontextprotocol/server": "mcp",
  "@modelcontextprotocol/sdk": "mcp",
  ai: "ai-sdk",
};

const TSCONFIG = `{
  "compilerOptions": {
    "target": "es2022",
    "module": "nodenext",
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
  const found = Object.entries(PROVIDER_OF_SDK).flatMap(([sdk, id]) =>
    sdk in installed ? id : [],
  );
  const providers = [
    ...new Set(found.length > 0 ? found : DEFAULT_PROVIDERS),
  ].map((id) => `"${id}"`);
  const config = `{\n  "$schema": "./node_modules/toolwright/toolwright.schema.json",\n  "providers": [${providers.join(", ")}]\n}\n`;
  if (!create(CONFIG_FILE, config)) console.log(`Kept ${CONFIG_FILE}.`);
  addScripts(manifest.scripts ?? {});

  if (loadConfig({}, new Inputs()).tsconfig === resolve("tsconfig.json"))
    create("tsconfig.json", TSCONFIG);
  const inputs = new Inputs();
  if (new SourceReader(loadConfig({}, inputs), inputs).toolFiles().size === 0)
    create("src/tools.ts", FIRST_TOOL);
  console.log("Next: mark functions with @tool, and run `npm run tools`.");
  return 0;
}

function create(path: string, text: string): boolean {
  if (existsSync(path)) return false;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: "wx" });
  console.log(`Created ${path}.`);
  return true;
}

function addScripts(present: Record<string, string>): void {
  const isInBuild = /\btoolwright\b/.test(
    `${present.prebuild} ${present.build}`,
  );
  const wanted = {
    tools: "toolwright",
    "tools:check": "toolwright check",
    ...(!isInBuild && { prebuild: "toolwright" }),
  };
  const original = readFileSync("package.json", "utf8");
  const indent = /^[ \t]+/m.exec(original)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: indent[0] === " ",
    tabSize: indent.length,
  };
  const mark = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  let text = original.slice(mark.length);
  for (const [name, command] of Object.entries(wanted)) {
    if (!(name in present)) {
      text = applyEdits(
        text,
        modify(text, ["scripts", name], command, { formattingOptions }),
      );
      console.log(`Added the script "${name}".`);
    } else if (present[name] !== command)
      console.log(
        `Kept your script "${name}". Add \`${command}\` to it if you want it to run there.`,
      );
  }
  if (mark + text !== original)
    writeFileAtomic.sync("package.json", mark + text);
}
