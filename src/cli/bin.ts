#!/usr/bin/env node
import module from "node:module";
import { userCachePath } from "../session/user-cache.js";

// Compiling the TypeScript compiler takes longer than reading most projects.
// Node 20 has no cache for that.
(module as { enableCompileCache?(folder: string): void }).enableCompileCache?.(
  userCachePath("compiled"),
);

await import("./main.js");
