/** @type {import("@remix-run/dev").VitePluginConfig} */
export default {
  buildDirectory: "build/portal",
  // Single fetch and lazy route discovery stay off: in Remix 2 each exposes a flaw that will not be fixed.
  future: {
    v3_fetcherPersist: true,
    v3_relativeSplatPath: true,
    v3_throwAbortReason: true,
    v3_singleFetch: false,
    v3_lazyRouteDiscovery: false,
  },
};
