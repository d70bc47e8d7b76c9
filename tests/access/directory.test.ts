import { describe, expect, test } from "vitest";
import {
  asSeenBy,
  callerFor,
  callerOfToken,
  createToken,
  findPeople,
  findTeam,
  listAccessChanges,
  listTeams,
  listTokens,
  membersOf,
  newToken,
  recordSignIn,
  revokeToken,
  sessionsUnder,
  teamOfServiceAccount,
} from "#catalog/access";
import {
  addTeamMember,
  mapServiceAccount,
  removeTeamMember,
  restrictDatasets,
  updatePerson,
} from "#catalog/administration";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { dataset, emptyCatalog, storeListing } from "#tests/support/catalog.ts";

const [ANA, BO, CY] = ["ana@example.com", "bo@example.com", "cy@example.com"];
const GUID = "0f9a3c52-1b7e-4c0d-9e21-5a6b7c8d9e0f";
const LOADER = "loader@acme.iam.gserviceaccount.com";

const company = (access = {}) =>
  emptyCatalog({
    teams: [
      { name: "Finance", members: ["Ana@Example.com"], serviceAccounts: [LOADER] },
      { name: "platform", groups: [GUID] },
      { name: "legal", email: "legal@example.com" },
    ],
    access: { admins: ["platform"], stewards: [ANA], ...access },
  });

const signIn = (catalog, email, ...groups) => recordSignIn(catalog, { email, groups });
const tokenWith = async (catalog, input) =>
  (await createToken(asSeenBy(catalog, ADMINISTRATOR), newToken.parse(input))).token;
const everythingStored = (catalog) => catalog.db.$client.serialize().toString("latin1");

describe("teams", () => {
  test("come from the configuration, from groups and from the portal", async () => {
    const catalog = await company({ teamGroups: ["*"] });
    await signIn(catalog, BO, GUID.toUpperCase(), "Legal", "Growth", "11111111-2222-3333-4444-555555555555");
    await addTeamMember(asSeenBy(catalog, ADMINISTRATOR), { email: BO, team: " Support " });
    expect(callerFor(catalog, BO)).toMatchObject({
      role: "admin",
      teams: ["growth", "legal", "platform", "support"],
    });
    expect(listTeams(catalog).map(({ name }) => name)).toEqual([
      "finance",
      "growth",
      "legal",
      "platform",
      "support",
    ]);
    expect(membersOf(catalog, "platform")).toEqual([{ email: BO, origin: "group" }]);
    expect(findTeam(catalog, "GROWTH")?.name).toBe("growth");
    expect(findTeam(catalog, "nobody")).toBeUndefined();
  });

  test("that say who is in them are not joined by a group of the same name", async () => {
    const catalog = await company({ teamGroups: ["*"] });
    await signIn(catalog, BO, "finance", "platform");
    expect(callerFor(catalog, BO)).toMatchObject({ role: "viewer", teams: [] });
  });

  test("are not joined by a group that the configuration does not name", async () => {
    const catalog = await company();
    await signIn(catalog, BO, "legal", "growth");
    expect(callerFor(catalog, BO).teams).toEqual([]);
    expect(findTeam(catalog, "growth")).toBeUndefined();
  });

  test.each([[undefined], [["*"]]])(
    "give no right for a group's name alone (teamGroups %j)",
    async (teamGroups) => {
      const catalog = await emptyCatalog({
        teams: [{ name: "owls", email: "owls@example.com" }],
        access: {
          admins: ["root"],
          stewards: ["owls"],
          restricted: [{ datasets: ["hr"], teams: ["people"] }],
          teamGroups,
        },
        onboarding: { teams: ["loaders"] },
      });
      await storeListing(catalog, [dataset("acme.pay")]);
      await addTeamMember(asSeenBy(catalog, ADMINISTRATOR), { email: CY, team: "payroll" });
      await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern: "pay", teams: ["payroll"] });
      await signIn(catalog, BO, "root", "owls", "people", "loaders", "payroll");
      expect(callerFor(catalog, BO)).toMatchObject({ role: "viewer", teams: [] });
      expect(membersOf(catalog, "payroll")).toEqual([{ email: CY, origin: "portal" }]);
    },
  );

  test("are made only from the groups that teamGroups allows", async () => {
    const catalog = await company({ teamGroups: ["data-*"] });
    await signIn(catalog, BO, "Everyone", "data-science");
    expect(callerFor(catalog, BO).teams).toEqual(["data-science"]);
  });

  test("are left at the next sign-in without the group", async () => {
    const catalog = await company();
    await signIn(catalog, BO, GUID);
    await signIn(catalog, BO);
    expect(callerFor(catalog, BO)).toMatchObject({ role: "viewer", teams: [] });
  });

  test("have service accounts, which get no rights from it", async () => {
    const catalog = await company();
    await mapServiceAccount(asSeenBy(catalog, callerFor(catalog, ANA)), {
      email: "etl@example.com",
      team: "legal",
    });
    expect(teamOfServiceAccount(catalog, "etl@example.com")).toBe("legal");
    expect(callerFor(catalog, "etl@example.com").teams).toEqual([]);
    await expect(
      mapServiceAccount(asSeenBy(catalog, ADMINISTRATOR), { email: LOADER, team: "legal" }),
    ).rejects.toThrow("configuration");
  });
});

describe("roles", () => {
  test("can be raised in the portal, but not lowered below the configuration", async () => {
    const catalog = await company();
    expect(
      (await updatePerson(asSeenBy(catalog, ADMINISTRATOR), "ANA@example.com", { role: "admin" })).role,
    ).toBe("admin");
    await expect(updatePerson(asSeenBy(catalog, ADMINISTRATOR), ANA, { role: "viewer" })).rejects.toThrow(
      "configuration",
    );
    await expect(
      removeTeamMember(asSeenBy(catalog, ADMINISTRATOR), { email: ANA, team: "finance" }),
    ).rejects.toThrow("configuration");
    expect(callerFor(catalog, ANA).role).toBe("admin");
    expect(listAccessChanges(asSeenBy(catalog, ADMINISTRATOR), { limit: 9 }).items).toMatchObject([
      { author: "administrator", summary: `Made ${ANA} admin` },
    ]);
  });

  test("an administrator cannot shut themselves out", async () => {
    const catalog = await company();
    await updatePerson(asSeenBy(catalog, ADMINISTRATOR), BO, { role: "admin" });
    await addTeamMember(asSeenBy(catalog, ADMINISTRATOR), { email: CY, team: "platform" });
    for (const attempt of [
      () => updatePerson(asSeenBy(catalog, callerFor(catalog, BO)), BO, { role: "viewer" }),
      () => updatePerson(asSeenBy(catalog, callerFor(catalog, BO)), BO, { deactivated: true }),
      () => removeTeamMember(asSeenBy(catalog, callerFor(catalog, CY)), { email: CY, team: "platform" }),
    ])
      await expect(attempt()).rejects.toThrow("your own administration");
    expect([BO, CY].map((email) => callerFor(catalog, email).role)).toEqual(["admin", "admin"]);
  });

  test("deactivation ends sessions, tokens and memberships", async () => {
    const catalog = await company();
    const sessions = sessionsUnder(catalog, "provider");
    const session = await sessions.start(ANA, HOUR);
    const token = await tokenWith(catalog, { name: "laptop", actsAs: ANA });
    await updatePerson(asSeenBy(catalog, ADMINISTRATOR), ANA, { deactivated: true });
    expect(sessions.find(session)).toBeUndefined();
    expect(await callerOfToken(catalog, token)).toBeUndefined();
    expect(membersOf(catalog, "finance")).toEqual([]);
  });

  test("people are found by address or name", async () => {
    const catalog = await company();
    await recordSignIn(catalog, { email: BO, name: "Élodie Bo", groups: [] });
    expect(findPeople(catalog).total).toBe(2);
    expect(findPeople(catalog, { filter: "élo" }).items).toMatchObject([{ id: BO }]);
  });
});

describe("secrets", () => {
  test("a token works until it is revoked or expires, and only its hash is stored", async () => {
    const catalog = await company();
    const lasting = await tokenWith(catalog, { name: "airflow", role: "steward", teams: ["Finance"] });
    const brief = await tokenWith(catalog, { name: "trial", expiresInDays: 1 });
    expect(await callerOfToken(catalog, lasting)).toEqual({
      id: "token:airflow",
      name: "airflow",
      role: "steward",
      teams: ["finance"],
    });
    expect(await callerOfToken(catalog, brief)).toMatchObject({ role: "viewer" });
    expect(
      everythingStored(catalog) + JSON.stringify(listTokens(asSeenBy(catalog, ADMINISTRATOR))),
    ).not.toContain(lasting.slice(7));
    await expect(tokenWith(catalog, { name: "airflow" })).rejects.toThrow("already");

    await revokeToken(asSeenBy(catalog, ADMINISTRATOR), "airflow");
    catalog.now = () => Date.now() + DAY;
    for (const token of [lasting, brief]) expect(await callerOfToken(catalog, token)).toBeUndefined();
  });

  test("a session ends with its time or its authority, and only its hash is stored", async () => {
    const catalog = await company();
    const sessions = sessionsUnder(catalog, "provider");
    const secret = await sessions.start(ANA, HOUR);
    expect(sessions.find(secret)?.holder).toBe(ANA);
    expect(everythingStored(catalog)).not.toContain(secret);
    expect(sessionsUnder(catalog, "another provider").find(secret)).toBeUndefined();
    catalog.now = () => Date.now() + HOUR;
    expect(sessions.find(secret)).toBeUndefined();
  });
});
