import { readFileSync } from "node:fs";
import { up } from "empathic/find";
import { setInJsonFile } from "./json-edits.js";

/** Scripts that need the output, where the project has them. `start:dev` is Nest's. */
const NEED_OUTPUT = ["dev", "start:dev", "test"];

/** Adds the `tools` scripts, and generation before building, developing and testing. */
export function addScripts(present: Record<string, string>): void {
  const add = (name: string, command: string): void => {
    if (!(name in present)) {
      setInJsonFile("package.json", ["scripts", name], command);
      console.log(`Added the script "${name}".`);
    } else if (present[name] !== command)
      console.log(
        `Kept your script "${name}". Add \`${command}\` to it if you want it to run there.`,
      );
  };
  add("tools", "toolwright");
  add("tools:check", "toolwright check");
  const hasPreScripts = !isModernYarn();
  for (const name of [
    "build",
    ...NEED_OUTPUT.filter((each) => each in present),
  ]) {
    if (/\btoolwright\b/.test(`${present[`pre${name}`]} ${present[name]}`))
      continue;
    if (hasPreScripts) add(`pre${name}`, "toolwright");
    else if (name in present) {
      setInJsonFile(
        "package.json",
        ["scripts", name],
        `toolwright && ${present[name]}`,
      );
      console.log(`Put \`toolwright\` in front of the script "${name}".`);
    }
  }
}

/** Yarn 2 and later run no `prebuild` and its like. */
function isModernYarn(): boolean {
  const lockfile = up("yarn.lock");
  return !!lockfile && /^__metadata:/m.test(readFileSync(lockfile, "utf8"));
}
