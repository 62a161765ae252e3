/**
 * An attempt that has met a closed import goes on only to find more of them.
 * Tool files tend to need the same ones, so it ends when a few files in a row
 * have found none. Each such end raises that number, which bounds the attempts.
 */
export class Patience {
  #quietFilesAllowed = 1;

  /** Gives a function to call before each tool file. It throws to end the attempt. */
  watch(opened: ReadonlyMap<string, unknown>): () => void {
    const atStart = opened.size;
    let [last, quietFiles] = [atStart, 0];
    return () => {
      quietFiles = opened.size === last ? quietFiles + 1 : 0;
      last = opened.size;
      if (last === atStart || quietFiles < this.#quietFilesAllowed) return;
      this.#quietFilesAllowed *= 4;
      throw new Error("This attempt is not worth finishing.");
    };
  }
}
