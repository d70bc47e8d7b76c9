import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { restore } from "#cli/commands/restore.ts";
import { unpack } from "#db/backup/archive.ts";
import { databaseIn } from "#db/connection.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { ANA } from "./fill.ts";
import { archiveOf } from "./releases.ts";

function open(folder) {
  const db = new Sqlite(databaseIn(folder));
  onTestFinished(() => db.close());
  return db;
}

test("a restore over a folder that only 0.1.0 has opened keeps what happened there since", async () => {
  const data = scratchFolder();
  await unpack(archiveOf("0.1.0"), data);
  const later = open(data);
  later.prepare("update people set deactivated = 1 where email = ?").run(ANA);
  later.exec(`insert into legal_holds (asset_id, reason, placed_by, placed_at)
    select min(id), 'Lawsuit', 'admin', 1 from assets;
    update cleanup_cases set state = 'removed', removed_at = decided_at + 1 where state = 'drop'`);
  const removed = "select asset_id from cleanup_cases where state = 'removed' order by 1";
  const removedSince = later.prepare(removed).pluck().all();
  later.close();

  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await restore(archiveOf("0.1.0"), { data, json: true });
  const { notes, replaced } = JSON.parse(log.mock.calls[0][0]);

  const restored = open(data);
  expect(restored.prepare("select deactivated from people where email = ?").pluck().get(ANA)).toBe(1);
  expect(restored.prepare("select reason from legal_holds").pluck().all()).toContain("Lawsuit");
  expect(restored.prepare(removed).pluck().all()).toEqual(removedSince);
  expect(notes.join()).toContain("kept on record");
  // The earlier release can still open what was replaced.
  expect(open(replaced).prepare("select count(*) from __drizzle_migrations").pluck().get()).toBe(1);
});
