import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import {
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  type Stats,
} from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { DiagnosticError } from "../model/diagnostic.js";
import { outlineOf, type Outline } from "./outline.js";
import { shownPath } from "./shown-path.js";
import type { SourceSet } from "./source-set.js";

export interface Listing {
  files: string[];
  directories: string[];
}

type FsOperation = "text" | "outline" | "kind" | "listing" | "realPath";

/**
 * A question put to the disk and its answer, which is a digest for `text` and
 * null for nothing. While the stamp is the same, so is the answer.
 */
export type Observation = [
  operation: FsOperation,
  path: string,
  answer: unknown,
  stamp: string,
];

/** Only the presence of source files matters in a folder. */
const RELEVANT_FILE = /\.[cm]?[jt]sx?$/;

export const digest = (data: string | Uint8Array): string =>
  hash("sha1", data, "base64url");

export const toPosix = (path: string): string => path.replaceAll("\\", "/");

/** Whether a path is in an installed package. A linked one is where its real path is. */
export const isInPackage = (path: string): boolean =>
  /[\\/]node_modules(?:[\\/]|$)/.test(path);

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
    message: `${shownPath(path)} is not UTF-8 text.`,
    fix: "Save it again as UTF-8. Windows PowerShell's `>` writes UTF-16; `| Set-Content -Encoding utf8` does not.",
  });

/**
 * The disk, as a run sees it. Every question is logged, so asking them all
 * again tells whether another run could end differently.
 */
export class TrackedFs {
  /** The output folder, which is never an input. */
  out: string | undefined;
  /** The files of each tsconfig that was read. */
  readonly sourceSets: SourceSet[] = [];
  readonly #texts = new Map<string, string | undefined>();
  readonly #outlines = new Map<string, Outline | undefined>();
  readonly #listings = new Map<string, Listing>();
  readonly #realPaths = new Map<string, string>();
  readonly #entries = new Map<string, Entry | undefined>();
  readonly #askedKinds = new Set<string>();
  readonly #garbled = new Set<string>();

  /** A file's text. The run then depends on every byte of it. */
  text(path: string): string | undefined {
    const text = this.#decoded(path);
    // Read on, "café" in Windows-1252 would become another word.
    if (this.#garbled.has(path)) throw notUtf8(path);
    return text;
  }

  /** The run then depends on no more of the file than this. */
  outline(path: string): Outline | undefined {
    return remember(this.#outlines, path, () => {
      const text = this.#texts.get(path) ?? this.#read(path);
      return text === undefined ? undefined : outlineOf(path, text);
    });
  }

  kind(path: string): Entry["kind"] | undefined {
    this.#askedKinds.add(path);
    const kind = this.#entry(path)?.kind;
    return kind ?? (this.#leadsToOut(path) ? "directory" : undefined);
  }

  /** In bytes. Not logged, so it may decide only how fast a run is. */
  size(path: string): number {
    return this.#entry(path)?.size ?? 0;
  }

  realPath(path: string): string {
    return remember(this.#realPaths, path, () =>
      this.#entry(path) ? toPosix(realpathSync(path)) : path,
    );
  }

  /** The same whether or not the output has been written yet. */
  listing(path: string): Listing {
    return remember(this.#listings, path, () => {
      const files: string[] = [];
      const directories = new Set<string>();
      for (const entry of entriesOf(path)) {
        const kind = entry.isSymbolicLink()
          ? entryAt(resolve(path, entry.name))?.kind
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
    const isRead = (path: string) =>
      this.#entry(path)?.kind === "file" &&
      (this.#texts.has(path) || this.#outlines.has(path));
    const asked: [FsOperation, Iterable<string>][] = [
      ["text", this.#texts.keys()],
      ["outline", this.#outlines.keys()],
      ["listing", this.#listings.keys()],
      ["realPath", this.#realPaths.keys()],
      ["kind", [...this.#askedKinds].filter((path) => !isRead(path))],
    ];
    return asked.flatMap(([operation, paths]) =>
      Array.from(paths, (path): Observation => [
        operation,
        path,
        this.#answer(operation, path),
        this.#stamp(operation, path),
      ]),
    );
  }

  stillHolds([operation, path, answer, stamp]: Observation): boolean {
    if (stamp && stamp === this.#stamp(operation, path)) return true;
    const now = this.#answer(operation, path);
    return now === answer || JSON.stringify(now) === JSON.stringify(answer);
  }

  /** Lets a file that has changed be read anew. */
  forget(path: string): void {
    for (const known of [
      this.#texts,
      this.#outlines,
      this.#entries,
      this.#garbled,
    ])
      known.delete(path);
  }

  #answer(operation: FsOperation, path: string): unknown {
    if (operation !== "text") return this[operation](path) ?? null;
    const text = this.#decoded(path);
    return text === undefined ? null : digest(text);
  }

  #stamp(operation: FsOperation, path: string): string {
    const isContent = operation === "text" || operation === "outline";
    return (isContent && this.#entry(path)?.stamp) || "";
  }

  #decoded(path: string): string | undefined {
    return remember(this.#texts, path, () => this.#read(path));
  }

  #read(path: string): string | undefined {
    if (this.#entry(path)?.kind !== "file") return undefined;
    const text = readFileSync(path, "utf8");
    if (!text.includes("\uFFFD")) return text.replace(/^\uFEFF/, "");
    const bytes = readFileSync(path);
    // Nobody can mend an author's name in a package's comment.
    if (!isUtf8(bytes) && !isInPackage(path)) this.#garbled.add(path);
    const byteOrder = { fffe: "utf-16le", feff: "utf-16be" }[
      bytes.toString("hex", 0, 2)
    ];
    return new TextDecoder(byteOrder).decode(bytes);
  }

  #entry(path: string): Entry | undefined {
    return remember(this.#entries, path, entryAt);
  }

  #leadsToOut(path: string): boolean {
    return !!this.out && isInside(path, dirname(this.out));
  }
}

interface Entry {
  kind: "file" | "directory";
  size: number;
  /** Changes with the content. Empty while that cannot be relied on. */
  stamp: string;
}

function remember<T>(
  known: Map<string, T>,
  path: string,
  find: (path: string) => T,
): T {
  if (!known.has(path)) known.set(path, find(path));
  return known.get(path)!;
}

function entryAt(path: string): Entry | undefined {
  let stats: Stats | undefined;
  try {
    stats = statSync(path, { throwIfNoEntry: false });
  } catch {
    // A path through a file, a looping link or a locked folder holds nothing.
  }
  if (!stats) return undefined;
  const { ino, size, mtimeMs, ctimeMs } = stats;
  // A second write within one tick of the file system's clock leaves the times as they were.
  const tickMs = ctimeMs % 10 === 0 ? 2000 : 50;
  const isSettled = Date.now() - ctimeMs > tickMs;
  return {
    kind: stats.isDirectory() ? "directory" : "file",
    size,
    stamp: isSettled ? `${ino} ${size} ${mtimeMs} ${ctimeMs}` : "",
  };
}

function entriesOf(path: string) {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}
