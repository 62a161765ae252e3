import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Many tests generate, compile and run a whole project.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
