import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asSeenBy, callerFor, recordSignIn } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { LabelRules } from "#catalog/model/labels.ts";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { announceCrawlChanges } from "#catalog/notifications";
import { updateSearchIndex } from "#catalog/search";
import { assetsLabelled, followLabelRules } from "#catalog/store";
import { curating, person } from "#tests/curation/support.ts";
import { searchableForTest } from "#tests/search/support.ts";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const NOTHING = { owners: [], tags: [] };

describe("what a label means", () => {
  test.each([
    [{ deprecated: "true" }, { deprecated: ["deprecated", "true"] }],
    [{ "is-deprecated": "" }, { deprecated: ["is-deprecated", ""] }],
    [{ lifecycle: "deprecated" }, { deprecated: ["lifecycle", "deprecated"] }],
    [{ deprecated: "false", status: "active", state: "" }, {}],
    [{ deprecated: "never" }, {}],
    [{ deletion_date: "2027_03_31" }, { removalDate: "2027-03-31" }],
    [{ deletion_date: "2027-02-30" }, {}],
    [{ legal_hold: "case-1234" }, { hold: ["legal_hold", "case-1234"] }],
    [{ legal_hold: "no" }, {}],
    [{ data_domain: "sales" }, { domain: "sales" }],
    [{ finance: "", tag1: "core", owner: "" }, { tags: ["finance", "core"] }],
    [{ certified: "true" }, {}],
  ])("by default, %j says %j", (labels, said) => {
    expect(new LabelRules({}).read(labels)).toEqual({ ...NOTHING, ...said });
  });

  test("the configuration adds meanings, and takes the usual ones away", () => {
    const rules = new LabelRules({
      "contact*": "owner",
      owner: "team",
      owner2: "ignore",
      tier: "tag",
      "tier=gold": "certified",
      "has_*": "tag",
      area: "domain",
      "stage=sunset*": "deprecated",
      retain: "hold",
    });
    const labels = { contact_1: "ana", owner: "web", owner2: "bo", tier: "gold", area: "sales" };
    const flags = { has_pii: "true", has_phi: "false", stage: "sunset-1", retain: "" };
    expect(rules.read({ ...labels, ...flags })).toEqual({
      owners: [
        { label: ["contact_1", "ana"], isTeam: false },
        { label: ["owner", "web"], isTeam: true },
      ],
      tags: ["gold", "has_pii"],
      certified: ["tier", "gold"],
      domain: "sales",
      deprecated: ["stage", "sunset-1"],
      hold: ["retain", ""],
    });
    expect(rules.read({ tier: "golden" })).toEqual({ ...NOTHING, tags: ["golden"] });
  });

  test.each([{ "tier: gold": "tag" }, { "tier=": "tag" }, { tier: "owners" }])("%j is refused", (labels) => {
    expect(catalogSettings.safeParse({ labels }).success).toBe(false);
  });

  test("any text gives only owners and tags that could have been typed", () => {
    const rules = new LabelRules({ "*": "tag" });
    const labels = fc.dictionary(fc.oneof(fc.constant("owner"), fc.string()), fc.string({ unit: "binary" }));
    fc.assert(
      fc.property(labels, (given) => {
        const { owners, tags } = rules.read(given);
        for (const text of [...tags, ...owners.map(({ label }) => label[1].trim())])
          expect(text).toMatch(/^[^,;\p{Cc}]+$/u);
      }),
      { seed: 18 },
    );
  });
});

describe("an owner's label gives rights to nobody else", () => {
  async function mayEdit(owner: string, arrivals: object[], access = {}) {
    const catalog = await emptyCatalog({
      access: { admins: ["root@acme.com"], teamGroups: ["*"], ...access },
    });
    await storeListing(catalog, [table("acme.shop.orders", { labels: { owner1: owner } })]);
    const people = arrivals.map((arrival) => ({ email: "", groups: [], ...arrival }));
    for (const identity of people) await recordSignIn(catalog, identity);
    const { show } = curating(catalog);
    return people.map(({ email }) => email).filter((it) => show("orders", callerFor(catalog, it)).canEdit);
  }
  const ana = { email: "ana.lopez@acme.com" };

  test.each([
    ["calls themselves so", { email: "eve@acme.com", name: "Ana Lopez" }],
    ["has the same handle at another company", { email: "ana.lopez@contractor.com" }],
    ["has the same letters", { email: "anal.opez@acme.com" }],
    ["has them without the dot", { email: "analopez@acme.com" }],
    ["has an address that spells the handle", { email: "ana@lopez" }],
  ])("not to one who %s, before or after she signs in", async (_, other) => {
    expect(await mayEdit("ana-lopez", [other])).toEqual([]);
    expect(await mayEdit("ana-lopez", [other, ana])).toEqual([ana.email]);
  });

  test("not to a group that takes her name", async () => {
    expect(await mayEdit("ana-lopez", [ana, { email: "eve@acme.com", groups: ["ana-lopez"] }])).toEqual([
      ana.email,
    ]);
  });

  test("to neither of two whom it fits", async () => {
    expect(await mayEdit("ana-lopez", [ana, { email: "ana_lopez@acme.com" }])).toEqual([]);
  });

  test("to someone in another domain if it spells that, or the domain is the company's", async () => {
    const abroad = { email: "ana.lopez@acme.de" };
    expect(await mayEdit("ana_lopez_at_acme_de", [ana, abroad])).toEqual([abroad.email]);
    expect(await mayEdit("ana-lopez", [abroad], { emailDomains: ["acme.de"] })).toEqual([abroad.email]);
  });

  test("to nobody while the company's domain is in doubt", async () => {
    expect(await mayEdit("ana-lopez", [ana, { email: "bo@other.com" }], { admins: [] })).toEqual([]);
  });
});

describe("in the catalog", () => {
  const sunset = { deprecated: "true", deletion_date: "2099-03-31" };

  test("a label deprecates beneath an edit, and only the warehouse lifts it", async () => {
    const { catalog, find } = await searchableForTest([
      table("acme.shop.orders", { labels: sunset }),
      table("acme.shop.refunds"),
    ]);
    const { show, edit } = curating(catalog);
    expect(await find("is:deprecated")).toEqual(["shop.orders"]);
    await expect(edit("orders", { deprecation: null })).rejects.toThrow("Remove that in the warehouse");
    await edit("orders", { deprecation: { replacement: "refunds" } });
    expect(show("orders").deprecation).toMatchObject({ replacement: "acme.shop.refunds" });
    await edit("orders", { deprecation: null });
    expect(show("orders").deprecation).toMatchObject({ from: "label", date: "2099-03-31" });
  });

  test("a dataset's label deprecates its tables, from the crawl that brings it", async () => {
    const orders = table("acme.shop.orders");
    const { crawl, find } = await searchableForTest([dataset("acme.shop"), orders]);
    await crawl([dataset("acme.shop", { labels: sunset }), orders]);
    expect(await find("is:deprecated")).toEqual(["shop.orders"]);
  });

  test("owners are told once of a new deprecation, and not of one that the first crawl finds", async () => {
    const catalog = await emptyCatalog({ access: { admins: ["ana@example.com"] } });
    const old = table("acme.shop.old", { labels: { owner: "ana", ...sunset } });
    for (const [rowCount, more] of [{}, sunset, sunset].entries()) {
      await storeListing(catalog, [
        old,
        table("acme.shop.orders", { rowCount, labels: { owner: "ana", ...more } }),
      ]);
      await announceCrawlChanges(catalog);
    }
    expect(
      JSON.stringify(curating(catalog).inboxOf(person("ana"))).match(/acme[\w.]+ is deprecated/g),
    ).toEqual(["acme.shop.orders is deprecated"]);
  });

  test("a new meaning reaches search without a crawl", async () => {
    const { catalog, find } = await searchableForTest([
      dataset("acme.shop", { labels: { area: "sales", contact: "ana" } }),
      table("acme.shop.orders", { labels: { tier: "gold" } }),
      table("acme.shop.refunds"),
    ]);
    const labels = { "tier=gold": "certified", tier: "tag", area: "domain", contact: "owner" } as const;
    catalog.ownSettings = { ...catalog.ownSettings, labels };
    await followLabelRules(catalog);
    await updateSearchIndex(catalog);
    expect(await find("is:certified tag:gold")).toEqual(["shop.orders"]);
    expect((await find("domain:sales owner:ana")).sort()).toEqual(["shop.orders", "shop.refunds"]);
    await expect(curating(catalog).edit("orders", { certified: false })).rejects.toThrow("A label certifies");
  });

  test("a hold on an older shard counts for its family, for as long as that shard has it", async () => {
    const catalog = await emptyCatalog();
    const held = async (labels) => {
      await storeListing(catalog, [table("acme.web.events_2025", { labels }), table("acme.web.events_2026")]);
      return [...assetsLabelled(asSeenBy(catalog, ADMINISTRATOR), "hold").keys()];
    };
    expect(await held({ legal_hold: "true" })).toEqual([curating(catalog).show("events_*").id]);
    expect(await held({ legal_hold: "false" })).toEqual([]);
  });
});
