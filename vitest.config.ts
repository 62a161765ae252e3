import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // The tests against llama.cpp need its server, so they run only when asked.
    include: [
      mode === "llama" ? "test/llama/*.test.ts" : "test/!(llama)/**/*.test.ts",
    ],
    maxWorkers: "100%",
    // Many tests generate, compile and run a whole project.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
