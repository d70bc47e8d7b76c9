import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import { listEdits, undoEdit } from "#catalog/curation";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { decideFindings, updatePropagation } from "#catalog/sensitivity";
import { personalDataIn } from "#catalog/sensitivity/personal-data.ts";
import { closeCatalog } from "#catalog/store";
import { callerWith } from "#tests/support/callers.ts";
import { table } from "#tests/support/catalog.ts";
import { column, view, warehouseWith } from "./support.ts";

const steward = callerWith("steward");
const guarded = (path) => column(path, undefined, { policyTags: ["taxonomies/1/policyTags/2"] });
const namesIn = ({ items }) => items.map(({ asset, column }) => `${asset.shortName}.${column}`);

describe("what a computation does to a sensitive value", () => {
  const KEEPS = [
    "LOWER(email)",
    "CONCAT('to ', SUBSTR(TRIM(email), 2)) || id",
    "SPLIT(email, '@')[OFFSET(0)]",
    "SAFE_CAST(pay * 12 AS STRING)",
    "SUM(pay) OVER (PARTITION BY id)",
    "STRING_AGG(email)",
    "TO_BASE64(CAST(email AS BYTES))",
    "TO_JSON_STRING(contact)",
    "TO_JSON_STRING(people)",
    "core.some_function(email)",
    "CONCAT(TO_HEX(SHA256(email)), email)",
    "CASE email WHEN 'a' THEN 1 END",
    "IF(NOT is_ill, 'no', 'yes')",
  ];
  const ENDS = [
    "TO_HEX(SHA256(LOWER(email)))",
    "LOWER(LOWER(CAST(FARM_FINGERPRINT(email) AS STRING)))",
    "SAFE.MD5(contact.phone)",
    "AEAD.ENCRYPT(id, email, '')",
    "COUNT(DISTINCT email)",
    "COUNTIF(is_ill)",
    "HLL_COUNT.INIT(email)",
    "LENGTH(email)",
    "email IS NULL",
    "IF(pay > 0, id, NULL)",
    "REGEXP_CONTAINS(email, '@')",
    "ROW_NUMBER() OVER (PARTITION BY email)",
    "STRING_AGG(id ORDER BY email)",
    "MAX_BY(id, pay)",
    "UPPER(contact.country)",
  ];

  test("only hashes, counts, tests and the like end its sensitivity", async () => {
    const expressions = [...KEEPS, ...ENDS];
    const names = expressions.map((_, at) => `c${at}`);
    const sql = `SELECT ${expressions.map((it, at) => `${it} AS c${at}`).join(", ")} FROM core.people`;
    const columns = [
      "id",
      guarded("email"),
      { ...guarded("pay"), type: "INT64" },
      { ...guarded("is_ill"), type: "BOOL" },
      { path: "contact", type: "STRUCT" },
      guarded("contact.phone"),
      "contact.country",
    ];
    const { columnOf, edit } = await warehouseWith([
      table("acme.core.people", { columns }),
      view("acme.mart.v", sql, names),
    ]);
    for (const { path } of columns.filter(({ policyTags }) => policyTags))
      await edit("people", path, { tags: ["pii"], description: "Theirs" });
    const having = (note) => expressions.filter((_, at) => columnOf("v", names[at])[note]);
    expect([having("inheritedTags"), having("protectedBy"), having("inheritedFrom")]).toEqual([
      KEEPS,
      KEEPS,
      [],
    ]);
  });
});

describe("protected columns", () => {
  const listing = (copy = "secret") => [
    table("acme.core.people", { columns: [guarded("secret")] }),
    view("acme.mart.window", "SELECT secret FROM core.people", ["secret"]),
    table("acme.mart.copy", { columns: [copy, "highest", "digest"] }),
    view("acme.mart.over_copy", "SELECT secret FROM mart.copy", ["secret"]),
  ];
  async function scene(settings = {}) {
    const helios = await warehouseWith(listing(), settings);
    await helios.feed("acme.mart.copy", {
      "acme.mart.window": [
        ["secret", "secret", "copied"],
        ["secret", "highest", "picked"],
        ["secret", "digest", "masked"],
      ],
    });
    return helios;
  }

  test("stay protected through a view, and are exposed by a table that stores their values", async () => {
    const { columnOf, findings, crawl } = await scene();
    const from = { asset: "acme.core.people", shortName: "people", column: "secret" };
    expect(columnOf("window", "secret")).toEqual({ path: "secret", type: "STRING", protectedBy: { from } });
    for (const name of ["copy", "over_copy"]) expect(columnOf(name, "secret").exposedFrom).toEqual({ from });
    expect(namesIn(findings())).toEqual(["copy.highest", "copy.secret"]);

    await crawl(listing(guarded("secret")));
    expect(namesIn(findings())).toEqual(["copy.highest"]);
    expect(columnOf("over_copy", "secret")).toMatchObject({ protectedBy: { from: { shortName: "copy" } } });
  });

  test("a dismissal names its author, outlives the table, and can be taken back", async () => {
    const { catalog, columnOf, findings, crawl } = await scene();
    const decide = (decision) =>
      decideFindings(asSeenBy(catalog, steward), {
        kind: "exposed",
        decision,
        columns: [{ asset: "copy", column: "SECRET" }],
      });
    await expect(decide("accept")).rejects.toMatchObject({ code: "invalid" });
    await decide("dismiss");
    await crawl(listing().slice(0, 2));
    expect(findings().total).toBe(0);
    await crawl(listing());
    expect(columnOf("copy", "secret").exposedFrom).toBeUndefined();
    expect(findings({ dismissed: "true" }).items).toMatchObject([
      { column: "secret", dismissed: { by: steward.id } },
    ]);
    await decide("reopen");
    expect(findings().open.exposed).toBe(2);
  });

  test("a hidden origin is flagged without its name, and a hidden copy not at all", async () => {
    const restricted = (name) => ({ access: { restricted: [{ datasets: [name], teams: ["people"] }] } });
    const originHidden = await scene(restricted("core"));
    const seen = [originHidden.findings({}, steward), originHidden.columnOf("copy", "secret", GUEST)];
    expect(seen).toMatchObject([{ total: 2 }, { exposedFrom: { from: null } }]);
    expect(JSON.stringify(seen)).not.toMatch(/core|people/);

    const { catalog, findings } = await scene(restricted("mart"));
    expect(findings({}, steward)).toMatchObject({ total: 0, open: { exposed: 0 }, items: [] });
    const request = { kind: "exposed", decision: "dismiss" };
    expect(await decideFindings(asSeenBy(catalog, steward), { ...request, matching: {} })).toEqual({
      decided: 0,
    });
    const named = { ...request, columns: [{ asset: "copy", column: "secret" }] };
    await expect(decideFindings(asSeenBy(catalog, steward), named)).rejects.toMatchObject({
      code: "not-found",
    });
  });
});

describe("tags and suggestions", () => {
  const listing = [
    table("acme.raw.users", { columns: ["email", "phone", "plan", guarded("ssn")] }),
    view("acme.mart.contacts", "SELECT email, plan FROM raw.users", ["email", "plan"]),
  ];
  const PERSONAL = { kind: "personal" };

  test("only the tags that the settings call sensitive flow, and a change of them is followed", async () => {
    const { catalog, columnOf, edit } = await warehouseWith(listing);
    await edit("users", "plan", { tags: ["PII:high", "key", "internal"] });
    const inherited = () => columnOf("contacts", "plan").inheritedTags.map(({ tag }) => tag);
    expect(inherited()).toEqual(["PII:high"]);

    const reopened = await openCatalog(
      catalog.dataFolder,
      catalogSettings.parse({ sensitivity: { tags: ["internal"] } }),
    );
    await updatePropagation(reopened);
    closeCatalog(reopened);
    expect(inherited()).toEqual(["internal"]);
  });

  test("accepting one tags it, settles its copies, and can be undone", async () => {
    const { catalog, columnOf, edit, findings } = await warehouseWith(listing);
    await edit("users", "email", { tags: ["key"] });
    expect(namesIn(findings(PERSONAL))).toEqual(["contacts.email", "users.email", "users.phone"]);
    expect([ADMINISTRATOR, GUEST].map((reader) => columnOf("users", "email", reader).looksPersonal)).toEqual([
      "E-mail address",
      undefined,
    ]);

    await decideFindings(asSeenBy(catalog, steward), {
      ...PERSONAL,
      decision: "accept",
      columns: [{ asset: "users", column: "email" }],
    });
    expect(columnOf("users", "email").tags).toEqual(["key", "pii"]);
    expect(columnOf("contacts", "email").inheritedTags).toMatchObject([
      { tag: "pii", from: { shortName: "users" } },
    ]);
    expect(namesIn(findings(PERSONAL))).toEqual(["users.phone"]);

    const [entry] = listEdits(asSeenBy(catalog, steward), "users").items;
    expect(entry).toMatchObject({ author: steward.id, reason: "Suggested as personal data" });
    await undoEdit(asSeenBy(catalog, steward), entry.id);
    expect(findings(PERSONAL).total).toBe(3);
  });

  test("a bulk decision takes just what the filter shows", async () => {
    const { catalog, findings } = await warehouseWith(listing);
    expect(findings(PERSONAL).categories).toMatchObject([
      { category: "email", count: 2 },
      { category: "phone", count: 1 },
    ]);
    const matching = { filter: "RAW", category: "email" };
    expect(
      await decideFindings(asSeenBy(catalog, steward), { ...PERSONAL, decision: "dismiss", matching }),
    ).toEqual({
      decided: 1,
    });
    expect(
      await decideFindings(asSeenBy(catalog, steward), { ...PERSONAL, decision: "accept", matching: {} }),
    ).toEqual({ decided: 2 });
    expect(namesIn(findings({ ...PERSONAL, dismissed: "true" }))).toEqual(["users.email"]);
  });

  test("hundreds are accepted in one go", async () => {
    const columns = Array.from({ length: 300 }, (_, index) => `email_${index}`);
    const { catalog, findings } = await warehouseWith([table("acme.raw.wide", { columns })]);
    expect(findings({ ...PERSONAL, cursor: 200 })).toMatchObject({
      total: 300,
      next: null,
      items: { length: 100 },
    });
    await decideFindings(asSeenBy(catalog, steward), { ...PERSONAL, decision: "accept", matching: {} });
    expect(findings(PERSONAL).total).toBe(0);
  });

  test("only stewards review, and a decision has to say what it is about", async () => {
    const { catalog, findings } = await warehouseWith(listing);
    const request = { ...PERSONAL, decision: "accept" };
    expect(() => findings({}, callerWith("viewer"))).toThrow("Only stewards");
    await expect(
      decideFindings(asSeenBy(catalog, callerWith("viewer")), { ...request, matching: {} }),
    ).rejects.toThrow("Only stewards");
    await expect(decideFindings(asSeenBy(catalog, steward), request)).rejects.toThrow(
      "either columns or matching",
    );
  });
});

test.each([
  ["orders", "customerEmail", "STRING", "", "email"],
  ["orders", "contact.email_address_2", "STRING", "", "email"],
  ["orders", "login", "STRING", "The user's e-mail address.", "email"],
  ["orders", "PHONE_NO", "INT64", "", "phone"],
  ["orders", "author.name", "STRING", "", "name"],
  ["orders", "billing_address_line1", "STRING(200)", "", "address"],
  ["dim_customers", "full_name", "STRING", "", "name"],
  ["users", "street_address", "STRING", "", "address"],
  ["staff", "date_of_birth", "DATE", "", "birth"],
  ["staff", "passport_number", "STRING", "", "identity"],
  ["staff", "IBAN", "STRING", "", "account"],
  ["staff", "annual_salary", "NUMERIC(10, 2)", "", "pay"],
  ["logs", "clientIPAddress", "STRING", "", "device"],
  ["orders", "email_verified", "BOOL", "", undefined],
  ["orders", "has_email", "STRING", "", undefined],
  ["orders", "email_subject", "STRING", "", undefined],
  ["orders", "emails", "INT64", "", undefined],
  ["orders", "email", "STRING", "SHA-256 hash of the address.", undefined],
  ["orders", "store_phone", "STRING", "", undefined],
  ["orders", "microphone", "STRING", "", undefined],
  ["orders", "note", "STRING", "Free text, in which people sometimes leave an email address.", undefined],
  ["repositories", "full_name", "STRING", "", undefined],
  ["stations", "street_address", "STRING", "", undefined],
  ["transfers", "from_address", "STRING", "", undefined],
  ["jobs", "median_salary", "FLOAT64", "", undefined],
])("%s.%s (%s, %j) looks like: %s", (tableName, path, type, description, category) => {
  expect(personalDataIn(tableName)({ path, type, description })).toBe(category);
});

test.each([
  ["email", "character varying(80)", "email"],
  ["email", "public.citext", "email"],
  ["phone", "int | string", "phone"],
  ["birth_date", "date", "birth"],
  ["email", "boolean", undefined],
])("%s of an upstream system's type %s is %s", (path, type, category) => {
  expect(personalDataIn("customers")({ path, type })).toBe(category);
});
