import { describe, expect, test } from "vitest";
import {
  asSeenBy,
  callerFor,
  callerOfToken,
  createToken,
  membersOf,
  recordSignIn,
  sessionsUnder,
} from "#catalog/access";
import { addTeamMember, admit, confirmAccount, updatePerson } from "#catalog/administration";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { listFollowed, notify, readInbox, setFollowing, whyUndeliverable } from "#catalog/notifications";
import { readReplacedState, rewind } from "#catalog/recovery";
import { handOver } from "#catalog/stewardship";
import { DAY } from "#catalog/util/time.ts";
import { write } from "#db/write.ts";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const [ANA, BO] = ["ana@example.com", "bo@example.com"];
const ORDERS = "acme.shop.orders";

async function company(settings = {}) {
  const email = { host: "127.0.0.1", from: "helios@example.com" };
  const catalog = await emptyCatalog({ notifications: { email }, ...settings });
  await storeListing(catalog, [dataset("acme.shop"), table(ORDERS)]);
  return {
    catalog,
    signIn: (subject, email = ANA, authority = "provider") =>
      admit(catalog, { email, groups: [], account: { authority, subject } }),
    confirm: (holder) => confirmAccount(asSeenBy(catalog, ADMINISTRATOR), ANA, { holder }),
  };
}

/** Gives Ana one of each thing that an address carries, and returns a way to see what an address has of them. */
async function equip(catalog) {
  await updatePerson(asSeenBy(catalog, ADMINISTRATOR), ANA, { role: "steward" });
  await addTeamMember(asSeenBy(catalog, ADMINISTRATOR), { email: ANA, team: "legal" });
  await setFollowing(asSeenBy(catalog, callerFor(catalog, ANA)), ORDERS, true);
  await write(catalog.db, () =>
    notify(catalog, { key: "a", title: "Hi", to: [{ name: ANA, type: "person" }] }),
  );
  const { token } = await createToken(asSeenBy(catalog, ADMINISTRATOR), {
    name: "laptop",
    actsAs: ANA,
    teams: [],
  });
  return async (email = ANA) => {
    const caller = callerFor(catalog, email);
    return {
      role: caller.role,
      teams: caller.teams,
      follows: listFollowed(asSeenBy(catalog, caller)).items.length,
      inbox: readInbox(asSeenBy(catalog, caller), { limit: 9 }).items.length,
      token: (await callerOfToken(catalog, token))?.id === email,
    };
  };
}

const EVERYTHING = { role: "steward", teams: ["legal"], follows: 1, inbox: 1, token: true };
const NOTHING = { role: "viewer", teams: [], follows: 0, inbox: 0, token: false };

describe("another account with a known address", () => {
  test("is kept out, stops the address's sessions and mail, and is reported once", async () => {
    const { catalog, signIn } = await company();
    await signIn("first");
    await equip(catalog);
    const sessions = sessionsUnder(catalog, "provider");
    const session = await sessions.start(ANA, DAY);
    expect([await signIn("second"), await signIn("second")]).toEqual(["unconfirmed", "unconfirmed"]);
    expect([callerFor(catalog, ANA).role, sessions.find(session)]).toEqual(["guest", undefined]);
    expect(whyUndeliverable(catalog, "person", ANA)).toBeDefined();
    expect(membersOf(catalog, "legal")).toEqual([]);
    expect(readInbox(asSeenBy(catalog, ADMINISTRATOR), { limit: 9 }).items).toMatchObject([
      { title: expect.stringContaining(ANA) },
    ]);
  });

  test("cannot lock out the account that holds it", async () => {
    const { catalog, signIn } = await company();
    await signIn("first");
    const has = await equip(catalog);
    await signIn("second");
    expect([await signIn("first"), await has()]).toEqual(["admitted", EVERYTHING]);
  });

  test.each([
    ["same-person", EVERYTHING],
    ["new-person", NOTHING],
  ])("takes its place as the %s", async (holder, expected) => {
    const { catalog, signIn, confirm } = await company();
    await signIn("first");
    const has = await equip(catalog);
    await expect(confirm(holder)).rejects.toThrow("No account waits");
    await signIn("second");
    await confirm(holder);
    expect([await signIn("second"), await has()]).toEqual(["admitted", expected]);
    expect(await signIn("first")).toBe("unconfirmed");
  });

  test("is no new person while the configuration or an asset names the address", async () => {
    const { catalog, signIn, confirm } = await company({ access: { stewards: [ANA] } });
    await editAsset(asSeenBy(catalog, ADMINISTRATOR), ORDERS, { owners: [ANA] });
    await signIn("first");
    await signIn("second");
    await expect(confirm("new-person")).rejects.toThrow(/configuration, and hand over/);
    await handOver(asSeenBy(catalog, ADMINISTRATOR), ANA, [BO]);
    await expect(confirm("new-person")).rejects.toThrow(/configuration\.$/);
  });

  test("must be confirmed again after a restore from before it came", async () => {
    const [earlier, later] = [await company(), await company()];
    await earlier.signIn("first");
    await later.signIn("second");
    const { birth } = readReplacedState(earlier.catalog.db);
    await rewind(earlier.catalog, {
      madeAt: 0,
      later: { ...readReplacedState(later.catalog.db), birth },
      exact: false,
    });
    expect(callerFor(earlier.catalog, ANA).role).toBe("guest");
  });
});

describe("someone whose subject is not known", () => {
  const daysLater = (catalog, days) => {
    catalog.now = () => Date.now() + days * DAY;
  };

  test("is tied to the account that signs in next", async () => {
    const { catalog, signIn } = await company();
    await recordSignIn(catalog, { email: ANA, groups: [] });
    const has = await equip(catalog);
    daysLater(catalog, 100);
    expect([await signIn("first"), await has()]).toEqual(["admitted", EVERYTHING]);
    expect(await signIn("second")).toBe("unconfirmed");
  });

  test("must be confirmed after a long absence, if there is a right to inherit", async () => {
    const { catalog, signIn } = await company();
    for (const email of [ANA, BO]) await recordSignIn(catalog, { email, groups: [] });
    await equip(catalog);
    daysLater(catalog, 200);
    expect([await signIn("a", ANA), await signIn("b", BO)]).toEqual(["unconfirmed", "admitted"]);
  });

  test("stays deactivated, unless the address goes to a new person", async () => {
    const { catalog, signIn, confirm } = await company();
    const has = await equip(catalog);
    await updatePerson(asSeenBy(catalog, ADMINISTRATOR), ANA, { deactivated: true });
    expect(await signIn("second")).toBe("deactivated");
    await confirm("new-person");
    expect([await signIn("second"), await has()]).toEqual(["admitted", NOTHING]);
  });

  test("is anyone, after a change of provider", async () => {
    const { signIn } = await company();
    await signIn("first");
    expect(await signIn("other", ANA, "new provider")).toBe("admitted");
    expect(await signIn("third", ANA, "new provider")).toBe("unconfirmed");
  });
});

describe("an account whose address changes", () => {
  test("keeps what it had, and leaves the old address to nobody", async () => {
    const { catalog, signIn } = await company();
    await signIn("first");
    const has = await equip(catalog);
    await signIn("first", BO);
    expect([await has(BO), await has(ANA)]).toEqual([EVERYTHING, NOTHING]);
    expect(await signIn("second", ANA)).toBe("unconfirmed");
  });

  test("stays deactivated", async () => {
    const { catalog, signIn } = await company();
    await signIn("first");
    await updatePerson(asSeenBy(catalog, ADMINISTRATOR), ANA, { deactivated: true });
    expect(await signIn("first", BO)).toBe("deactivated");
  });
});
