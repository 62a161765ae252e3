import { hash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { DiagnosticError } from "../model/diagnostic.js";

export interface Listing {
  files: string[];
  directories: string[];
}

/** A question put to the disk, and a digest of its answer. */
export type Observation = [question: FsOperation, path: string, digest: string];

type FsOperation = "text" | "kind" | "listing" | "realPath";

/** Only the presence of source files matters in a folder. */
const RELEVANT_FILE = /\.[cm]?[jt]sx?$/;

export const digest = (data: string | Uint8Array): string =>
  hash("sha1", data, "base64url");

export const toPosix = (path: string): string => path.replaceAll("\\", "/");

export function isInside(folder: string, path: string): boolean {
  return asPrefix(path).startsWith(asPrefix(folder));
}

/** Windows gives one path with either separator, and its drive in either case. */
function asPrefix(path: string): string {
  const posix =
    process.platform === "win32" ? toPosix(path).toLowerCase() : path;
  return posix.endsWith("/") ? posix : `${posix}/`;
}

export const notUtf8 = (path: string): DiagnosticError =>
  new DiagnosticError({
    message: `${path} is not UTF-8 text.`,
    fix: "Save it again as UTF-8. Windows PowerShell's `>` writes UTF-16; `| Set-Content -Encoding utf8` does not.",
  });

/**
 * The disk, as a run sees it. Every question is logged, so asking them all
 * again tells whether another run could end differently.
 */
export class TrackedFs {
  /** The output folder, which is never an input. */
  out: string | undefined;
  readonly #answers = new Map<string, [FsOperation, string, unknown]>();

  text(path: string): string | undefined {
    const text = this.#decoded(path);
    // Read on, UTF-16 would pass for a file with no tools in it.
    if (text?.startsWith("\uFFFD\uFFFD")) throw notUtf8(path);
    return text;
  }

  kind(path: string): "file" | "directory" | undefined {
    return this.#ask("kind", path, () => {
      if (this.#leadsToOut(path)) return "directory";
      return kindOnDisk(path);
    });
  }

  realPath(path: string): string {
    return this.#ask("realPath", path, () =>
      kindOnDisk(path) ? toPosix(realpathSync(path)) : path,
    );
  }

  /** The same whether or not the output has been written yet. */
  listing(path: string): Listing {
    return this.#ask("listing", path, () => {
      const files: string[] = [];
      const directories = new Set<string>();
      for (const entry of entriesOf(path)) {
        const kind = entry.isSymbolicLink()
          ? kindOnDisk(resolve(path, entry.name))
          : entry.isDirectory()
            ? "directory"
            : "file";
        if (kind === "directory") directories.add(entry.name);
        else if (kind && RELEVANT_FILE.test(entry.name)) files.push(entry.name);
      }
      if (this.#leadsToOut(path)) {
        let step = this.out!;
        while (!isInside(dirname(step), path)) step = dirname(step);
        if (step === this.out) directories.delete(basename(step));
        else directories.add(basename(step));
      }
      return { files: files.sort(), directories: [...directories].sort() };
    });
  }

  observations(): Observation[] {
    const observations: Observation[] = [];
    for (const [question, path, answer] of this.#answers.values()) {
      const isImplied =
        question === "kind" && this.#answers.has(`text ${path}`);
      if (!isImplied) observations.push([question, path, digestOf(answer)]);
    }
    return observations;
  }

  /** Lets a file that has changed be read anew. */
  forget(path: string): void {
    this.#answers.delete(`text ${path}`);
  }

  stillHolds([question, path, expected]: Observation): boolean {
    const answer =
      question === "text" ? this.#decoded(path) : this[question](path);
    return digestOf(answer) === expected;
  }

  #decoded(path: string): string | undefined {
    return this.#ask("text", path, () => {
      if (this.kind(path) !== "file") return undefined;
      return new TextDecoder().decode(readFileSync(path));
    });
  }

  #leadsToOut(path: string): boolean {
    return !!this.out && isInside(path, dirname(this.out));
  }

  #ask<T>(question: FsOperation, path: string, find: () => T): T {
    const key = `${question} ${path}`;
    const known = this.#answers.get(key);
    if (known) return known[2] as T;
    const answer = find();
    this.#answers.set(key, [question, path, answer]);
    return answer;
  }
}

function digestOf(answer: unknown): string {
  if (answer === undefined) return "";
  return digest(typeof answer === "string" ? answer : JSON.stringify(answer));
}

function kindOnDisk(path: string): "file" | "directory" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? "directory" : "file");
  } catch {
    // A path through a file, a looping link or a locked folder holds nothing.
    return undefined;
  }
}

function entriesOf(path: string) {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}
