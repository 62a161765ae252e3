import { resolve } from "node:path";
import {
  answersLeftOut,
  readCatalog,
} from "../../import/catalog/read-catalog.js";
import { convertTools } from "../../import/catalog/convert.js";
import { readJsonFile } from "../../support/json-file.js";
import { hasErrors } from "../../model/diagnostic.js";
import type { ProviderId } from "../../providers/index.js";
import { paint, printDiagnostics } from "../report.js";

/** Prints a JSON catalog in another provider's form. Gives the exit status. */
export async function convert(
  file: string,
  options: { to: ProviderId },
): Promise<number> {
  const catalog = readCatalog(readJsonFile(resolve(file)));
  if (hasErrors(catalog.diagnostics)) {
    printDiagnostics(catalog.diagnostics);
    return 1;
  }
  const { tools, changes, diagnostics } = convertTools(
    catalog.tools,
    options.to,
  );
  printDiagnostics([
    ...catalog.diagnostics,
    ...answersLeftOut(catalog.answers, "convert"),
    ...diagnostics,
  ]);
  for (const tool of changes)
    process.stderr.write(
      `${paint("cyan", tool.name)}:\n${tool.changes.map((change) => `  ${change}\n`).join("")}`,
    );
  process.stdout.write(`${JSON.stringify(tools, null, 2)}\n`);
  return 0;
}
