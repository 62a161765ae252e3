#!/usr/bin/env node
// The package's `bin`. It runs the command line, which is one CommonJS bundle, from cached bytecode.
import { join } from "node:path";
import { importModule } from "../bundle/import-module.js";
import { CachedScript } from "./bytecode.js";
import { loadTsMorph } from "./compiler.js";

/** The bundle's file, which the build names by its content. */
declare const BUNDLE: string;

const compile = (): CachedScript =>
  new CachedScript(join(import.meta.dirname, BUNDLE), BUNDLE);

let script = compile();
if (!script.isCached) {
  const { setFlagsFromString } = await import("node:v8");
  // Anew and all of it, since the next command will need other functions than this one.
  const laziness = ["lazy", "compilation-cache"];
  for (const flag of laziness) setFlagsFromString(`--no-${flag}`);
  script = compile();
  for (const flag of laziness) setFlagsFromString(`--${flag}`);
  script.save();
}
script.run({
  "ts-morph": loadTsMorph,
  "./import-module.js": () => ({ importModule }),
});
