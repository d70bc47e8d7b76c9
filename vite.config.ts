import { vitePlugin as remix } from "@remix-run/dev";
import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "vite";
import remixConfig from "./remix.config.js";

export default defineConfig(({ isSsrBuild }) => ({
  cacheDir: ".cache/vite",
  plugins: [tailwindcss(), remix(remixConfig)],
  // `/assets/{name}` is an asset's page. Nothing is inlined, so that the content security policy can be strict.
  build: {
    assetsDir: "static",
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // The largest holds Cytoscape, and only graphs load it.
    chunkSizeWarningLimit: 600,
    rollupOptions: {
      // The pages are then bundled with the command line, so that the server holds one copy of what both use.
      external: isSsrBuild ? [/^#(catalog|db)\//] : [],
      output: { hoistTransitiveImports: !isSsrBuild },
      treeshake: isSsrBuild ? { moduleSideEffects: "no-external" } : undefined,
      onwarn: (warning, warn) => warning.id?.includes("node_modules") || warn(warning),
    },
  },
  // Only its module build can be cut down to the icons that are used.
  ssr: { noExternal: ["lucide-react"] },
  // One build serves any sub-path: its files find each other by relative addresses.
  experimental: { renderBuiltUrl: () => ({ relative: true }) },
}));
