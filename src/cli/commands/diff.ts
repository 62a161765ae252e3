import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import type { ProjectFlags } from "../../config.js";
import { diffAnswers } from "../../diff/answers.js";
import { formatChanges } from "../../diff/markdown.js";
import { diffTools } from "../../diff/tools.js";
import { CATALOG_FILE } from "../../emit/files.js";
import { asGenerated } from "../../import/catalog/as-functions.js";
import { readCatalog } from "../../import/catalog/read-catalog.js";
import { toPosix } from "../../support/tracked-fs.js";
import {
  parseJsonText,
  readJsonFile,
  type JsonFile,
} from "../../support/json-file.js";
import { DiagnosticError, hasErrors } from "../../model/diagnostic.js";
import { DEFAULT_STYLE } from "../../session/format-thread.js";
import { inspect } from "../inspect.js";
import { printDiagnostics } from "../report.js";

/** Lists how the sources' tools differ from a saved catalog's. Gives 1 if a change is breaking. */
export async function diff(
  base: string,
  options: ProjectFlags,
): Promise<number> {
  const { files, diagnostics, out } = await inspect(
    { ...options, providers: [] },
    { formatter: DEFAULT_STYLE },
  );
  if (hasErrors(diagnostics)) return 1;
  const path = join(out, CATALOG_FILE);
  const saved = readCatalog(readBase(base, path));
  const before = asGenerated(saved);
  printDiagnostics([...saved.diagnostics, ...before.diagnostics]);
  if (hasErrors(saved.diagnostics)) return 1;

  // Both sides take the same way through JSON, so only real changes show.
  const { text } = files.find((file) => file.path === CATALOG_FILE)!;
  const after = readCatalog(parseJsonText(path, text));
  const changes = [
    ...diffTools(before.tools, after.tools),
    ...diffAnswers(saved.answers, after.answers),
  ];
  process.stdout.write(formatChanges(changes));
  return changes.some(({ breaking }) => breaking) ? 1 : 0;
}

/** `base` is a file, a git ref, or `ref:path` for a catalog that has moved since. */
function readBase(base: string, catalog: string): JsonFile {
  const file = resolve(base);
  if (
    statSync(file, { throwIfNoEntry: false })?.isDirectory() === false ||
    isAbsolute(base) ||
    /^[^:]*\.json$/.test(base)
  )
    return readJsonFile(file);

  const object = base.includes(":")
    ? base
    : `${base}:./${toPosix(relative(".", catalog))}`;
  const git = spawnSync(
    "git",
    ["cat-file", "blob", "--end-of-options", object],
    {
      encoding: "utf8",
      maxBuffer: Infinity,
    },
  );
  if (git.status === 0) return parseJsonText(object, git.stdout);
  const cause = git.error?.message ?? git.stderr.replace(/^fatal: /, "").trim();
  throw new DiagnosticError({
    message: `${base} is no file, and git cannot read ${object}: ${cause}`,
    fix: `Name a ref that is fetched and has ${CATALOG_FILE} committed, or a saved copy of that file.`,
  });
}
