import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { localFormatter, prettierFailed } from "../../emit/print/prettier.js";
import {
  answersLeftOut,
  readCatalog,
} from "../../import/catalog/read-catalog.js";
import { writeSource } from "../../import/scaffold/source.js";
import { readJsonFile } from "../../support/json-file.js";
import { DiagnosticError, hasErrors } from "../../model/diagnostic.js";
import { counted } from "../../model/wording.js";
import { shownPath } from "../../support/shown-path.js";
import { printDiagnostics } from "../report.js";

/** Writes a JSON catalog as annotated functions. Gives the exit status. */
export async function importCatalog(
  file: string,
  options: { to: string },
): Promise<number> {
  const target = resolve(options.to);
  if (!/(?<!\.d)\.([cm]?ts|tsx)$/.test(target))
    throw new DiagnosticError({
      message: `${shownPath(target)} is not the name of a TypeScript source file.`,
      fix: "Give one such as --to src/tools.ts.",
    });
  if (existsSync(target))
    throw new DiagnosticError({
      message: `${shownPath(target)} exists, and import overwrites nothing.`,
      fix: "Choose another name, or remove that file first.",
    });

  const { tools, answers, diagnostics } = readCatalog(
    readJsonFile(resolve(file)),
  );
  if (hasErrors(diagnostics)) {
    printDiagnostics(diagnostics);
    return 1;
  }
  diagnostics.push(...answersLeftOut(answers, "import"));
  const source = await writeSource(tools);
  const [style] = await localFormatter
    .optionsFor([target])
    .catch(prettierFailed);
  const text = await localFormatter
    .format(source.text, style!, target)
    .catch(prettierFailed);
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, text, { flag: "wx" });

  printDiagnostics([...diagnostics, ...source.diagnostics]);
  process.stdout.write(
    `Wrote ${counted(tools.length, "tool")} to ${shownPath(target)}. Fill in the bodies, then run toolwright.\n`,
  );
  return 0;
}
