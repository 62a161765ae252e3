import { join } from "node:path";
import envPaths from "env-paths";

/** Shared by all of a user's projects, and safe to delete. */
export const userCachePath = (name: string): string =>
  join(
    process.env.TOOLWRIGHT_CACHE_DIR ||
      envPaths("toolwright", { suffix: "" }).cache,
    name,
  );
