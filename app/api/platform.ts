import { endpoint } from "./endpoint.ts";

export const platformEndpoints = [
  endpoint("get", "/platform", {
    summary: "The platform's name, links and layers, and where to ask for access or help",
    handle({ catalog: { settings } }) {
      const { logo, ...platform } = settings.platform;
      return { ...platform, layers: settings.layers.map(({ name }) => name), isDemo: settings.demo };
    },
  }),
];
