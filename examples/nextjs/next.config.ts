import { resolve } from "node:path";
import type { NextConfig } from "next";

const config: NextConfig = {
  agentRules: false,
  // PGlite loads its WebAssembly from its own folder.
  serverExternalPackages: ["@electric-sql/pglite"],
  // Only because `toolwright` is linked from two folders up.
  turbopack: { root: resolve("../..") },
};

export default config;
