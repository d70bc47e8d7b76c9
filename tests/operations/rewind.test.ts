import { join } from "node:path";
import { not } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import {
  asSeenBy,
  callerFor,
  callerOfToken,
  createToken,
  matchAssets,
  recordSignIn,
  resolveAsset,
  revokeToken,
  sessionsUnder,
} from "#catalog/access";
import { addTeamMember, removeTeamMember, restrictDatasets, updatePerson } from "#catalog/administration";
import { openCatalog } from "#catalog/background";
import { callLane, messageLane } from "#catalog/background/outbox/lanes.ts";
import { sendNext } from "#catalog/background/outbox/sender.ts";
import { caseOf, currentVerdictOf, placeHold } from "#catalog/cleanup";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { notify, retryFailed } from "#catalog/notifications";
import { readReplacedState, rewind } from "#catalog/recovery";
import { closeCatalog } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import { unpack } from "#db/backup/archive.ts";
import { writeBackup } from "#db/backup/write.ts";
import { isCall } from "#db/schema/notifications.ts";
import { write } from "#db/write.ts";
import { cleanupUnderTest, old, steward } from "#tests/cleanup/support.ts";
import { shop } from "#tests/onboarding/support.ts";
import { startWebhook } from "#tests/support/receivers.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

/** Backs the catalog up now. The returned function restores that, over `replaced` or with the disk lost. */
async function backUp(catalog) {
  const file = join(scratchFolder(), "backup.tar.gz");
  await writeBackup(catalog.dataFolder, file);
  return async ({ replaced = undefined, exact = false, daysLater = 0 } = {}) => {
    const folder = scratchFolder();
    const { madeAt } = await unpack(file, folder);
    const restored = await openCatalog(folder, catalog.settings);
    onTestFinished(() => closeCatalog(restored));
    restored.now = () => catalog.now() + daysLater * DAY;
    await rewind(restored, { madeAt, later: replaced && readReplacedState(replaced.db), exact });
    return restored;
  };
}

const [ANA, BO, CY] = ["ana", "bo", "cy"].map((name) => `${name}@example.com`);

test("access that was taken away is not given back", async () => {
  const { catalog } = await shop({ settings: { access: { teamGroups: ["payroll", "sales"] } } });
  const tokenNamed = async (name) =>
    (await createToken(asSeenBy(catalog, ADMINISTRATOR), { name, teams: [] })).token;
  const tokens = [await tokenNamed("kept"), await tokenNamed("leaked")];
  const session = await sessionsUnder(catalog, "provider").start(ANA, DAY);
  await updatePerson(asSeenBy(catalog, ADMINISTRATOR), ANA, { role: "admin" });
  await recordSignIn(catalog, { email: ANA, groups: ["payroll", "sales"] });
  await addTeamMember(asSeenBy(catalog, ADMINISTRATOR), { team: "legal", email: ANA });
  const restore = await backUp(catalog);

  await revokeToken(asSeenBy(catalog, ADMINISTRATOR), "leaked");
  await updatePerson(asSeenBy(catalog, ADMINISTRATOR), ANA, { role: "steward" });
  await recordSignIn(catalog, { email: ANA, groups: ["sales"] });
  await removeTeamMember(asSeenBy(catalog, ADMINISTRATOR), { team: "legal", email: ANA });
  await updatePerson(asSeenBy(catalog, ADMINISTRATOR), BO, { deactivated: true });
  await updatePerson(asSeenBy(catalog, ADMINISTRATOR), CY, { role: "admin" });
  await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern: "public", teams: [] });
  const working = (restored) =>
    Promise.all(tokens.map(async (token) => !!(await callerOfToken(restored, token))));
  const isSignedIn = (restored) => !!sessionsUnder(restored, "provider").find(session);

  const restored = await restore({ replaced: catalog });
  expect([await working(restored), isSignedIn(restored)]).toEqual([[true, false], false]);
  expect([ANA, BO, CY].map((email) => callerFor(restored, email))).toMatchObject([
    { role: "steward", teams: ["sales"] },
    { role: "guest" },
    { role: "viewer" },
  ]);
  expect(matchAssets(asSeenBy(restored, callerFor(restored, ANA)), "orders")).toEqual([]);

  expect(await working(await restore())).toEqual([false, false]);
  const exact = await restore({ replaced: catalog, exact: true });
  expect([await working(exact), isSignedIn(exact), callerFor(exact, ANA).role]).toEqual([
    [true, true],
    true,
    "admin",
  ]);
});

test("another catalog's word counts for nothing", async () => {
  const [{ catalog }, other] = [await shop(), await cleanupUnderTest([])];
  await addTeamMember(asSeenBy(catalog, ADMINISTRATOR), { team: "legal", email: ANA });
  const restore = await backUp(catalog);
  expect(callerFor(await restore({ replaced: other.catalog }), ANA).teams).toEqual(["legal"]);
});

test("what was sent since is not sent again, and what was not still is", async () => {
  const webhook = await startWebhook();
  onTestFinished(webhook.close);
  const email = { host: "127.0.0.1", from: "helios@example.com" };
  const { catalog, submit } = await shop({
    settings: { onboarding: { webhook: { url: webhook.url } }, notifications: { email } },
  });
  await submit();
  for (const name of [ANA, BO]) {
    await recordSignIn(catalog, { email: name, groups: [] });
    await write(catalog.db, () =>
      notify(catalog, { key: name, title: "News", to: [{ name, type: "person" }] }),
    );
  }
  const restore = await backUp(catalog);
  const sendOne = (from) => sendNext(from, messageLane(from, not(isCall), { send: async () => undefined }));
  const callOne = (from) => sendNext(from, callLane(from, webhook, "http://localhost/"));
  await sendOne(catalog);
  await callOne(catalog);

  const restored = await restore({ replaced: catalog });
  expect([(await sendOne(restored)).recipient, await callOne(restored)]).toEqual([BO, undefined]);

  const blind = await restore();
  expect([await sendOne(blind), await callOne(blind), webhook.posts.length]).toEqual([
    undefined,
    undefined,
    1,
  ]);
  expect(await retryFailed(asSeenBy(blind, ADMINISTRATOR))).toEqual({ queued: 2 });
});

test("a definition's number is not given out again", async () => {
  const { catalog, submit } = await shop();
  const restore = await backUp(catalog);
  const { id } = await submit();
  const restored = await restore({ replaced: catalog });
  expect((await submit({}, ADMINISTRATOR, restored)).id).toBe(id + 1);
});

test("no table is dropped that was spared since", async () => {
  const names = ["doomed", "kept", "held", "postponed"];
  const { catalog, decide } = await cleanupUnderTest(names.map((name) => old(name)));
  await decide("drop", names);
  const restore = await backUp(catalog);
  await decide("keep", "kept", { reason: "Still needed." });
  await placeHold(asSeenBy(catalog, steward), "held", { reason: "Audit" });
  await editAsset(asSeenBy(catalog, steward), "postponed", { deprecation: { date: "2027-01-01" } });
  const ids = names.map((name) => resolveAsset(asSeenBy(catalog, steward), name).id);

  const restored = await restore({ replaced: catalog, daysLater: 20 });
  expect(ids.map((id) => caseOf(restored, id).state)).toEqual(["drop", "open", "open", "open"]);
  expect(currentVerdictOf(restored, ids[2]).protection).toBe("hold");

  const blind = await restore({ daysLater: 20 });
  for (const id of ids)
    expect(caseOf(blind, id)).toMatchObject({ state: "drop", until: blind.now() + 14 * DAY });
});
