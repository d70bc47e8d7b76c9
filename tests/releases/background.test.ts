import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { hashOf } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import { callLane } from "#catalog/background/outbox/lanes.ts";
import { sendNext } from "#catalog/background/outbox/sender.ts";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { closeCatalog, progressOf } from "#catalog/store";
import { restore } from "#cli/commands/restore.ts";
import { unpack } from "#db/backup/archive.ts";
import { databaseIn } from "#db/connection.ts";
import { startWebhook } from "#tests/support/receivers.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { SETTINGS } from "./fill.ts";
import { archiveOf } from "./releases.ts";

/** A data folder of 0.1.0, and what `look` gave for its database before any upgrade. */
async function folderOfFirstRelease(look) {
  const folder = scratchFolder();
  await unpack(archiveOf("0.1.0"), folder);
  const db = new Sqlite(databaseIn(folder));
  const before = look(db);
  db.close();
  return { folder, before };
}

async function open(folder) {
  const catalog = await openCatalog(folder, catalogSettings.parse(SETTINGS));
  onTestFinished(() => closeCatalog(catalog));
  return catalog;
}

async function callsSentBy(catalog) {
  const receiver = await startWebhook();
  onTestFinished(receiver.close);
  catalog.now = () => Date.UTC(2099, 0);
  while (await sendNext(catalog, callLane(catalog, receiver, "http://localhost/")));
  return receiver.posts;
}

test("messages that waited in 0.1.0 stay, and its calls go out in order under their old keys", async () => {
  const messages = "select * from outbox where route != 'webhook'";
  const { folder, before } = await folderOfFirstRelease((db) => {
    db.exec("update outbox set status = 'waiting'");
    return [messages, "select * from definition_calls order by id"].map((text) => db.prepare(text).all());
  });
  expect(before.map((rows) => rows.length > 1)).toEqual([true, true]);
  const catalog = await open(folder);
  expect(catalog.db.$prepare(messages).all()).toEqual(before[0]);
  const posts = await callsSentBy(catalog);
  expect(
    posts.map(({ body, headers }) => [body.type, body.definition.version, headers["idempotency-key"]]),
  ).toEqual(
    before[1].map(({ id, at, event, version }) => [
      `definition.${event}`,
      version,
      hashOf(`${at} definition call ${id}`),
    ]),
  );
});

test("a restore does not repeat a call that 0.1.0 has made since the backup", async () => {
  const { folder } = await folderOfFirstRelease((db) =>
    db.exec(`update definition_calls set status = 'sent' where id = 1;
      insert into outbox (key, route, recipient, at, dataset_ids, message, status, due_at)
      values ('later', 'team', 'sales', 1, '[]', '{}', 'sent', 1)`),
  );
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await restore(archiveOf("0.1.0"), { data: folder, json: true });
  expect((await callsSentBy(await open(folder))).map(({ body }) => body.type)).toEqual([
    "definition.changed",
  ]);
});

test("background work goes on from where 0.1.0 left it", async () => {
  const { folder, before } = await folderOfFirstRelease((db) => {
    const one = (text) => db.prepare(text).pluck().get();
    return {
      notifications: one("select position from change_cursors where consumer = 'notifications'"),
      "propagation: restricted": JSON.parse(
        one("select value from propagation_premises where name = 'restricted'"),
      ),
      "propagation: settings": JSON.parse(
        one("select value from propagation_premises where name = 'settings'"),
      ),
      "lineage: aging": db
        .prepare("select ran_at as ranAt, jobs_since as jobsSince from lineage_upkeep")
        .get(),
    };
  });
  const catalog = await open(folder);
  for (const [name, value] of Object.entries(before))
    expect(progressOf(name, "lost").read(catalog), name).toEqual(value);
});
