import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch as watchPaths } from "chokidar";
import type { ProjectFlags } from "../../config.js";
import { Inputs, isInside, type Observation } from "../../inputs.js";
import { Builder } from "../build/builder.js";
import { printFailure } from "../report.js";

/** Lets an editor finish a save that takes several writes. */
const SETTLE_MS = 3;
/** The watcher drops a change that follows another within 50 ms. */
const RECHECK_MS = 80;

const isSourceEdit = (
  [question, path, before]: Observation,
  disk: Inputs,
): boolean =>
  question === "text" &&
  /\.[cm]?tsx?$/.test(path) &&
  !/prettier/.test(path) &&
  before !== "" &&
  disk.kind(path) === "file";

/** Generates, and again whenever anything that the last run read has changed. */
export async function watch(flags: ProjectFlags): Promise<number> {
  let builder = new Builder("generate", flags);
  let observations: Observation[] = [];
  const watcher = watchPaths([], {
    ignoreInitial: true,
    depth: 0,
    atomic: false,
  });
  const watched = new Set<string>();

  const run = async (): Promise<void> => {
    await builder.run({ keepsRecord: false }).catch(printFailure);
    observations = builder.inputs.observations();
    const added = pathsToWatch(observations).filter(
      (path) => !watched.has(path),
    );
    for (const path of added) watched.add(path);
    watcher.add(added);
    // Whatever changed before it was watched.
    if (added.length > 0) setTimeout(notice, RECHECK_MS * 4);
  };

  /** Asks the disk again about one path or, with none, about everything. */
  const update = async (path: string | undefined): Promise<void> => {
    const disk = new Inputs();
    disk.out = builder.inputs.out;
    const hasChanged = (observation: Observation) =>
      !disk.stillHolds(observation);
    const concerns = ([, observed]: Observation) =>
      !path || isInside(path, observed) || resolve(observed) === dirname(path);
    if (
      !observations.some(
        (observation) => concerns(observation) && hasChanged(observation),
      )
    )
      return;

    const changed = observations.filter(hasChanged);
    if (changed.every((observation) => isSourceEdit(observation, disk)))
      for (const [, file] of changed) builder.refresh(file);
    else {
      await builder.close();
      builder = new Builder("generate", flags);
    }
    await run();
  };

  let queue = run();
  const notice = (path?: string): void =>
    void (queue = queue.then(() => update(path)).catch(printFailure));
  watcher.on("error", printFailure).on("all", async (event, path) => {
    if (event.startsWith("unlink")) watched.delete(path);
    await sleep(SETTLE_MS);
    notice(path);
    await sleep(RECHECK_MS);
    notice(path);
  });
  await queue;
  console.log("Watching for changes.");
  return 0;
}

/** Folders inside the project and files outside it. Of a package, only its manifest. */
function pathsToWatch(observations: Observation[]): string[] {
  const root = process.cwd();
  const paths = observations.flatMap(([question, path, answer]) => {
    const isInstalled = /[\\/]node_modules\b/.test(path);
    if (question === "listing") return isInstalled ? [] : path;
    if (
      question !== "text" ||
      answer === "" ||
      (isInstalled && !path.endsWith("package.json"))
    )
      return [];
    return isInside(root, path) && !isInstalled ? dirname(path) : path;
  });
  return [...new Set([root, ...paths.map((path) => resolve(path))])];
}
