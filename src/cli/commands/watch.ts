import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ProjectFlags } from "../../config.js";
import {
  TrackedFs,
  isInside,
  type Observation,
} from "../../support/tracked-fs.js";
import { Builder } from "../builder.js";
import { outputStamp } from "../../session/output.js";
import { PathWatcher } from "../../session/path-watcher.js";
import { printFailure } from "../report.js";

/** Lets an editor finish a save that takes several writes. */
const SETTLE_MS = 3;
/** The watcher drops a change that follows another within 50 ms. */
const RECHECK_MS = 80;
/** For what cannot be watched: a file that is not there yet, in a folder that may not be. */
const POLL_MS = 700;

const isSourceEdit = (
  [question, path, before]: Observation,
  disk: TrackedFs,
): boolean =>
  question === "text" &&
  /\.[cm]?tsx?$/.test(path) &&
  !/prettier/.test(path) &&
  before !== "" &&
  disk.kind(path) === "file";

/** Generates, and again whenever anything that the last run read or wrote has changed. */
export async function watch(flags: ProjectFlags): Promise<number> {
  let builder = new Builder("generate", flags);
  let observations: Observation[] = [];
  let awaited: Observation[] = [];
  let stamp = "";
  /** What the builder has loaded cannot be trusted after it has thrown. */
  let hasThrown = false;
  const watcher = new PathWatcher(async (path) => {
    await sleep(SETTLE_MS);
    notice(path);
    await sleep(RECHECK_MS);
    notice(path);
  }, printFailure);
  /** For whatever changed before it was watched. */
  const catchUp = () => setTimeout(notice, RECHECK_MS * 4);
  const stampNow = () =>
    builder.inputs.out ? outputStamp(builder.inputs.out) : "";

  const run = async (): Promise<void> => {
    const status = await builder
      .run({ keepsRecord: false })
      .catch(printFailure);
    hasThrown = status === undefined;
    observations = builder.inputs.observations();
    // Packages hold thousands of failed look-ups, which matter only after an error.
    awaited = observations.filter(
      ([, path, answer]) =>
        answer === "" && (status !== 0 || !isInstalled(path)),
    );
    if (watcher.add(pathsToWatch(observations))) catchUp();
    stamp = stampNow();
  };

  /** Runs again if the disk now answers one of the suspects differently. */
  const update = async (
    suspects: Observation[],
    isDue = false,
  ): Promise<void> => {
    const disk = new TrackedFs();
    disk.out = builder.inputs.out;
    const hasChanged = (observation: Observation) =>
      !disk.stillHolds(observation);
    if (!isDue && !suspects.some(hasChanged)) return;

    const changed = observations.filter(hasChanged);
    if (!hasThrown && changed.every((each) => isSourceEdit(each, disk))) {
      hasThrown = true; // Until the run says otherwise: parsing may throw too.
      for (const [, file] of changed) builder.refresh(file);
    } else {
      await builder.close();
      builder = new Builder("generate", flags);
    }
    await run();
  };

  let queue = Promise.resolve();
  const enqueue = (step: () => Promise<void>): Promise<void> =>
    (queue = queue.then(step).catch(printFailure));
  /** Asks the disk again about one path or, with none, about everything. */
  const notice = (path?: string): void => {
    const concerns = ([, observed]: Observation) =>
      !path || isInside(path, observed) || resolve(observed) === dirname(path);
    void enqueue(() => update(observations.filter(concerns)));
  };
  await enqueue(run);
  console.log("Watching for changes.");
  for (;;) {
    await sleep(POLL_MS);
    await enqueue(async () => {
      if (await watcher.renew()) catchUp();
      await update(awaited, stampNow() !== stamp);
    });
  }
}

const isInstalled = (path: string): boolean => /[\\/]node_modules\b/.test(path);

/** Folders inside the project and files outside it. Of a package, only its manifest. */
function pathsToWatch(observations: Observation[]): string[] {
  const root = process.cwd();
  const paths = observations.flatMap(([question, path, answer]) => {
    if (question === "listing") return isInstalled(path) ? [] : path;
    if (
      question !== "text" ||
      answer === "" ||
      (isInstalled(path) && !path.endsWith("package.json"))
    )
      return [];
    return isInside(root, path) && !isInstalled(path) ? dirname(path) : path;
  });
  return [...new Set([root, ...paths.map((path) => resolve(path))])];
}
