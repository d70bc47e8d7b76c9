import { vitePlugin as remix } from "@remix-run/dev";
import tailwindcss from "@tailwindcss/vite";
import { defineConfig } from "vite";
import remixConfig from "./remix.config.js";
import { notBundled } from "./scripts/not-bundled.js";

export default defineConfig(({ isSsrBuild }) => ({
  cacheDir: ".cache/vite",
  plugins: [tailwindcss(), remix(remixConfig)],
  // A server holds its source in memory, at two bytes a character unless all of it is ASCII.
  define: { "process.env.NODE_ENV": '"production"' },
  esbuild: isSsrBuild ? { charset: "ascii", minifyIdentifiers: false, legalComments: "none" } : {},
  // `/assets/{name}` is an asset's page. Nothing is inlined, so that the content security policy can be strict.
  build: {
    minify: true,
    assetsDir: "static",
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // Cytoscape is this large, and loads only with a graph.
    chunkSizeWarningLimit: 600,
    rollupOptions: { onwarn: (warning, warn) => warning.id?.includes("node_modules") || warn(warning) },
  },
  // Bundling starts faster, and carries the package's version overrides to those who install it.
  ssr: { noExternal: true, external: notBundled },
  // One build serves any sub-path: its files find each other by relative addresses.
  experimental: { renderBuiltUrl: () => ({ relative: true }) },
}));
