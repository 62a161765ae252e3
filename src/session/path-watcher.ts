import { statSync } from "node:fs";
import { watch, type FSWatcher } from "chokidar";

/** Watches a growing set of files and folders, but not the folders inside them. */
export class PathWatcher {
  readonly #onChange: () => void;
  readonly #onError: (error: unknown) => void;
  readonly #identities = new Map<string, string>();
  #watcher: FSWatcher;

  constructor(onChange: () => void, onError: (error: unknown) => void) {
    this.#onError = onError;
    this.#onChange = onChange;
    this.#watcher = this.#start();
  }

  add(paths: string[]): void {
    const added = paths.filter((path) => !this.#identities.has(path));
    for (const path of added) this.#identities.set(path, identityOf(path));
    this.#watcher.add(added);
  }

  /** Starts over if a path was replaced, since a watch stays with the old one. */
  async renew(): Promise<void> {
    const known = [...this.#identities];
    if (known.every(([path, was]) => identityOf(path) === was)) return;
    await this.#watcher.close();
    this.#watcher = this.#start();
    this.#identities.clear();
    this.add(known.map(([path]) => path));
  }

  #start(): FSWatcher {
    return watch([], { ignoreInitial: true, depth: 0, atomic: false })
      .on("error", this.#onError)
      .on("all", this.#onChange);
  }
}

/** A file system may give a freed inode out again at once. */
function identityOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}
