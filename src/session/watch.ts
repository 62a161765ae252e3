import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isInPackage, isInside } from "../support/tracked-fs.js";
import { PathWatcher } from "./path-watcher.js";
import type { Session, SessionResult } from "./session.js";
import type { WatchList } from "./snapshot.js";

export interface WatchListeners {
  onResult(result: SessionResult): void;
  onError(error: unknown): void;
  onReady(): void;
}

/** Lets an editor finish a save that takes several writes. */
const SETTLE_MS = 3;
/** The watcher drops a change that follows another within 50 ms. */
const RECHECK_MS = 80;
const MIN_POLL_MS = 500;
/** Polling rests this many times as long as it works. */
const REST_FACTOR = 50;

/**
 * Generates, and again whenever anything that the last run depended on or wrote
 * has changed. The project's folders are watched. Packages, and files that are
 * not there yet, are too many for that, so they are polled.
 */
export async function watchSession(
  session: Session,
  { onResult, onError, onReady }: WatchListeners,
): Promise<never> {
  let queue = Promise.resolve();
  let isQueued = false;
  let checkMs = 0;

  const update = async (): Promise<void> => {
    isQueued = false;
    const start = performance.now();
    const isDue = session.hasChanges();
    checkMs = performance.now() - start;
    if (!isDue) return;
    await session.generate().then(onResult, onError);
    watcher.add(pathsToWatch(session.watchList()));
  };
  /** A checkout's thousand events come to one look at the disk. */
  const notice = (): Promise<void> => {
    if (!isQueued) queue = queue.then(update).catch(onError);
    isQueued = true;
    return queue;
  };
  const settled = setTimeout(notice, SETTLE_MS);
  const rechecked = setTimeout(notice, RECHECK_MS);
  const watcher = new PathWatcher(() => {
    settled.refresh();
    rechecked.refresh();
  }, onError);

  await notice();
  onReady();
  for (;;) {
    await sleep(Math.max(MIN_POLL_MS, checkMs * REST_FACTOR));
    await watcher.renew();
    await notice();
  }
}

/** Folders inside the project, and files outside it. */
function pathsToWatch({ files, directories }: WatchList): string[] {
  const root = process.cwd();
  const paths = [
    root,
    ...directories,
    ...files.map((file) => (isInside(root, file) ? dirname(file) : file)),
  ];
  const own = paths.filter((path) => !isInPackage(path));
  return [...new Set(own.map((path) => resolve(path)))];
}
