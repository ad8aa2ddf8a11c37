// Bundles the service worker around its release, which is given as JSON.
import { build } from "esbuild";

await build({
  entryPoints: ["web/src/workers/service.ts"],
  bundle: true,
  format: "iife",
  minify: true,
  define: { RELEASE: `${process.argv[2]}`, "process.env.NODE_ENV": '"production"' },
  outdir: "dist",
});
