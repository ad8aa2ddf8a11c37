import { defineConfig } from "@playwright/test";
import { launchOptions } from "../../tools/chromium.mjs";

// At V8's default budget, a third of a start's CPU time optimises code that a short test barely runs.
const TIERING_FLAG = "--js-flags=--wasm-tiering-budget=2000000000";

export default defineConfig({
  outputDir: "../../test-results",
  globalSetup: "./setup.ts",
  reporter: "list",
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  use: {
    actionTimeout: 90_000,
    launchOptions: {
      ...launchOptions,
      args: [...launchOptions.args, "--use-fake-device-for-media-stream", TIERING_FLAG],
    },
  },
});
