import { eq } from "drizzle-orm";
import { asSeenBy, callerFor, resolveAsset } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { notify, readInbox } from "#catalog/notifications";
import { outbox } from "#db/schema/notifications.ts";
import { write } from "#db/write.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

export const [ANA, BO, CY] = ["ana@example.com", "bo@example.com", "cy@example.com"];
export const person = (name) => ({ name, type: "person" });
export const team = (name) => ({ name, type: "team" });

/** Ana and Bo are in finance, which has a mailbox. Only Ana is in people, which may see `acme.hr`. */
export async function company(settings = {}) {
  const catalog = await emptyCatalog({
    teams: [
      {
        name: "finance",
        members: [ANA, BO],
        email: "finance@example.com",
        serviceAccounts: ["etl@example.com"],
      },
      { name: "people", members: [ANA] },
    ],
    access: { restricted: [{ datasets: ["hr"], teams: ["people"] }] },
    ...settings,
  });
  await storeListing(catalog, [table("acme.shop.orders"), table("acme.hr.salaries")], { source: "first" });
  const idOf = (name) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), name).id;
  return {
    catalog,
    orders: idOf("orders"),
    salaries: idOf("salaries"),
    send: (notice) => write(catalog.db, () => notify(catalog, { key: "news", title: "News", ...notice })),
    inboxOf: (email) => readInbox(asSeenBy(catalog, callerFor(catalog, email)), { limit: 100 }).items,
  };
}

/** What became of one notice's e-mails and chat messages. */
export const deliveriesOf = ({ db }, key) =>
  db
    .select({
      route: outbox.route,
      recipient: outbox.recipient,
      status: outbox.status,
      problem: outbox.problem,
    })
    .from(outbox)
    .where(eq(outbox.key, key))
    .orderBy(outbox.id)
    .all();
