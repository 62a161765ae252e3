import { SourceSet, type Alias } from "../support/source-set.js";
import {
  digest,
  isInPackage,
  TrackedFs,
  type Listing,
  type Observation,
} from "../support/tracked-fs.js";

/** All that a run read, as plain data. */
export interface Snapshot {
  out: string | undefined;
  observations: Observation[];
  sourceSets: { files: string[]; aliases: Alias[]; summary: string }[];
}

export function takeSnapshot(fs: TrackedFs): Snapshot {
  const sourceSets = fs.sourceSets.map((set) => ({
    files: set.files,
    aliases: set.aliases,
    summary: summaryOf(set, fs),
  }));
  return { out: fs.out, observations: fs.observations(), sourceSets };
}

/** What the disk now answers differently, or nothing if no tool could tell. */
export function changesSince(snapshot: Snapshot): Observation[] {
  const disk = new TrackedFs();
  disk.out = snapshot.out;
  const changes = snapshot.observations.filter(
    (each) => !disk.stillHolds(each),
  );
  return changes.length > 0 && areHarmless(changes, snapshot, disk)
    ? []
    : changes;
}

/**
 * Files that no tool depends on may come, go and import one another, as long
 * as the sources still bring the same packages, augmentations and tools.
 */
function areHarmless(
  changes: Observation[],
  { sourceSets }: Snapshot,
  disk: TrackedFs,
): boolean {
  const listed = new Set(sourceSets.flatMap(({ files }) => files));
  const added: string[] = [];
  for (const [operation, path, before] of changes)
    if (operation === "listing" && !isInPackage(path))
      added.push(...filesAdded(disk, path, before as Listing));
    else if (operation !== "outline" || !listed.has(path)) return false;
  // Only the compiler can tell which tsconfig lists a new file, so each is asked.
  return sourceSets.every(({ files, aliases, summary }) => {
    const present = [...files, ...added].filter((file) => disk.outline(file));
    return summaryOf(new SourceSet(present, aliases), disk) === summary;
  });
}

function filesAdded(
  disk: TrackedFs,
  folder: string,
  before?: Listing,
): string[] {
  const { files, directories } = disk.listing(folder);
  const [oldFiles, oldFolders] = [
    new Set(before?.files),
    new Set(before?.directories),
  ];
  // No wildcard of a tsconfig matches these.
  const isSearched = (name: string) => !/^(\.|node_modules$)/.test(name);
  return [
    ...files
      .filter((name) => !oldFiles.has(name))
      .map((name) => `${folder}/${name}`),
    ...directories
      .filter((name) => !oldFolders.has(name) && isSearched(name))
      .flatMap((name) => filesAdded(disk, `${folder}/${name}`)),
  ];
}

function summaryOf(set: SourceSet, fs: TrackedFs): string {
  return digest(set.summary((file) => fs.outline(file)));
}

/** Paths whose change may call for another run. */
export interface WatchList {
  /** Files that were read. */
  files: string[];
  /** Folders in which a new file or folder may matter. Those inside them are listed too. */
  directories: string[];
  /** Files and folders that were looked for, and would matter if they appeared. */
  missing: string[];
}

export function watchListOf(observations: Observation[]): WatchList {
  const [files, directories, missing] = [
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  for (const [operation, path, answer] of observations)
    if (answer === null) missing.add(path);
    else if (operation === "listing") directories.add(path);
    // A package's other files change along with its manifest, which is read.
    else if (
      operation === "text" ||
      (operation === "outline" && !isInPackage(path))
    )
      files.add(path);
  return {
    files: [...files],
    directories: [...directories],
    missing: [...missing],
  };
}
