import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/state/*.test.ts"],
    setupFiles: "fake-indexeddb/auto",
    testTimeout: 120_000,
  },
});
