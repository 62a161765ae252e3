import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

export const ROOT = dirname(import.meta.dirname);
export const BIN = process.env.TOOLWRIGHT_BIN ?? join(ROOT, "dist/cli.js");
export const OUT = "src/generated/tools";

const home = fs.mkdtempSync(join(tmpdir(), "toolwright-bench-"));
fs.symlinkSync(
  join(ROOT, "node_modules"),
  join(home, "node_modules"),
  "junction",
);
process.on("exit", () => fs.rmSync(home, { recursive: true }));

/** Stands in for the user's cache, so that a row can empty it. */
export const USER_CACHE = (process.env.TOOLWRIGHT_CACHE_DIR = join(
  home,
  "user-cache",
));

export const range = (count: number): number[] =>
  Array.from({ length: count }, (_, i) => i);

export class Project {
  readonly dir = fs.mkdtempSync(join(home, "project-"));

  constructor(files: Record<string, string>) {
    const compilerOptions = {
      strict: true,
      target: "es2022",
      module: "nodenext",
      skipLibCheck: true,
      noEmit: true,
      types: ["node"],
    };
    this.write("package.json", '{"type":"module"}');
    this.write(
      "tsconfig.json",
      JSON.stringify({ compilerOptions, include: ["src"] }),
    );
    for (const [file, text] of Object.entries(files)) this.write(file, text);
  }

  write(file: string, text: string): void {
    fs.mkdirSync(dirname(join(this.dir, file)), { recursive: true });
    fs.writeFileSync(join(this.dir, file), text);
  }

  remove(...paths: string[]): void {
    for (const path of paths)
      fs.rmSync(join(this.dir, path), { recursive: true, force: true });
  }

  /** Runs Node in the project, and gives what it printed. */
  node(...args: string[]): string {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: this.dir,
      encoding: "utf8",
      maxBuffer: 1 << 30,
    });
    if (status !== 0)
      throw new Error(`${args.join(" ")} failed:\n${stderr.slice(-2000)}`);
    return stdout;
  }

  /** Bundles a module of the project, and gives the bundle's path. */
  async bundle(
    entry: string,
    options: { minify?: boolean; packages?: "external" } = {},
  ): Promise<string> {
    const outfile = join(
      this.dir,
      "bundles",
      `${entry.replace(/\W/g, "-")}-${Object.keys(options).join()}.mjs`,
    );
    await build({
      entryPoints: [join(this.dir, entry)],
      outfile,
      bundle: true,
      format: "esm",
      platform: "node",
      ...options,
    });
    return outfile;
  }

  async load(entry: string) {
    return import(
      pathToFileURL(await this.bundle(entry, { packages: "external" })).href
    );
  }
}

/** Three kinds of tool in turn, no two of them with the same arguments. */
function toolSource(i: number): string {
  const kinds = [
    `export interface Booking${i} {
  /** Who travels. */
  guest: string;
  /** @integer @minimum 1 */
  nights?: number;
  board: "room${i}" | "half" | "full";
  rooms: { code${i}: string; rate: number; extras?: string[] }[];
  deposit: { by: "card"; token: string } | { by: "transfer"; reference: string };
}
/** Books stay ${i}. @tool */
export function book${i}(booking: Booking${i}): string { return booking.guest; }`,
    `export interface Search${i} {
  /** Free text. @maxLength 200 */
  text${i}: string;
  between?: { from: string; to: string };
  sort: { field: "price" | "distance" | "stars${i}"; descending?: boolean }[];
  near: [number, number] | null;
}
export interface Hit${i} { id: string; score${i}: number }
/** Searches region ${i}.
 * @tool
 * @readonly */
export async function search${i}(search: Search${i}): Promise<Hit${i}[]> { return [{ id: search.text${i}, score${i}: 1 }]; }`,
    `export interface Change${i} {
  id: string;
  /** Null removes it. */
  note${i}?: string | null;
  labels?: Record<string, string>;
  contact?: { email: string; phones${i}: string[] };
}
/** Changes guest ${i}. @tool */
export function change${i}(change: Change${i}): void { void change; }`,
  ];
  return `${kinds[i % kinds.length]}\n`;
}

export function toolFiles(count: number, head = ""): Record<string, string> {
  const fileOf = (file: number) =>
    head +
    range(10)
      .map((i) => toolSource(file * 10 + i))
      .join("");
  return Object.fromEntries(
    range(count / 10).map((file) => [`src/tools/part${file}.ts`, fileOf(file)]),
  );
}

/** Arguments for the tool `book0`. */
export const booking = (rooms: number): object => ({
  guest: "Example Ltd",
  nights: 3,
  board: "half",
  rooms: range(rooms).map((i) => ({
    code0: `R${i}`,
    rate: 80.5 + i,
    ...(i % 2 === 0 && { extras: ["cot", "view"] }),
  })),
  deposit: { by: "transfer", reference: "INV-1" },
});
