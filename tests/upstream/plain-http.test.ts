import { expect, test } from "vitest";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { sourceSettings } from "#crawler/configured-source.ts";
import { sourceTypes } from "#crawler/sources/registry.ts";

// Reading settings and opening a source connect to nothing.
const open = async (source) =>
  sourceSettings(".")
    .parse({ name: "a", ...source })
    .open();
const read = async (settings) => parseInput(catalogSettings, settings);

const SOURCES = [
  { type: "schema-registry", user: "a", password: "b" },
  { type: "schema-registry", token: "b" },
  { type: "tableau", tokenName: "a", tokenSecret: "b" },
  { type: "dagster", token: "b" },
  { type: "dbt", token: "b" },
];

const USES = [
  ...SOURCES.map((source) => [JSON.stringify(source), (place) => open({ ...source, ...place })]),
  ["a signed address", (place) => open({ type: "dbt", ...place, url: `${place.url}/?signature=b` })],
  ["Meilisearch", (place) => read({ search: { meilisearch: { key: "b", ...place } } })],
  ["a channel", (place) => read({ notifications: { channels: [{ name: "a", type: "slack", ...place }] } })],
  ["the onboarding webhook", (place) => read({ onboarding: { webhook: { token: "b", ...place } } })],
  [
    "a mail server",
    ({ url, ...rest }) => {
      const { protocol, hostname: host } = new URL(url);
      const email = { host, security: protocol === "http:" ? "none" : "tls", from: "a@example.com", ...rest };
      return read({ notifications: { email: { ...email, user: "a", password: "b" } } });
    },
  ],
];

test.each(USES)("a secret crosses no network unencrypted unless that is allowed: %s", async (_, use) => {
  for (const url of ["http://tool.invalid", "HTTP://localhost.invalid", "http://127.0.0.1.invalid"])
    await expect(use({ url })).rejects.toThrow("allowUnencrypted");
  for (const url of ["https://tool.invalid", "http://localhost:1", "http://127.0.0.1:1", "http://[::1]:1"])
    await use({ url });
  await use({ url: "http://tool.invalid", allowUnencrypted: true });
});

test("every type of source that has an address and a secret is tried above", () => {
  const withSecrets = sourceTypes.filter(
    ({ settings }) => "url" in settings && Object.values(settings).some((setting) => setting.meta()?.secret),
  );
  expect(new Set(withSecrets.map(({ type }) => type))).toEqual(new Set(SOURCES.map(({ type }) => type)));
});

test.each(["schema-registry", "dagster", "dbt"])(
  "%s may use plain HTTP where it has no secret",
  async (type) => {
    expect(await open({ type, url: "http://tool.invalid" })).toHaveProperty("inventory");
  },
);
