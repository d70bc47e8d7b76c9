import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { unpack } from "#db/backup/archive.ts";
import { openDatabase } from "#db/open.ts";
import { MIGRATIONS } from "#db/version.ts";
import { projectWithExport, runHelios, spawnHelios, tableResource, waitFor } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

vi.mock("#db/upgrade.ts", { spy: true });

/** The migrations of a later release: the real ones and then these, each a list of statements. */
function laterRelease(...migrations) {
  const folder = scratchFolder();
  cpSync(MIGRATIONS, folder, { recursive: true });
  const journalFile = join(folder, "meta", "_journal.json");
  const journal = JSON.parse(readFileSync(journalFile, "utf8"));
  for (const statements of migrations) {
    const last = journal.entries.at(-1);
    const tag = `later_${last.idx + 1}`;
    journal.entries.push({ ...last, idx: last.idx + 1, when: last.when + 1, tag });
    writeFileSync(join(folder, `${tag}.sql`), statements.join(";--> statement-breakpoint\n"));
  }
  writeFileSync(journalFile, JSON.stringify(journal));
  return folder;
}

const ADD_COLUMN = ["alter table people add column office text default 'Lisbon'"];

async function withDatabase(folder, migrations, work = () => {}) {
  const { $client } = await openDatabase(folder, migrations);
  try {
    return work($client);
  } finally {
    $client.close();
  }
}

async function folderWithAna() {
  const folder = scratchFolder();
  await withDatabase(folder, MIGRATIONS, (db) =>
    db.exec("insert into people (email) values ('ana@example.com')"),
  );
  return folder;
}

const peopleIn = (folder, migrations = MIGRATIONS) =>
  withDatabase(folder, migrations, (db) => db.prepare("select * from people").all());
const backupsIn = (folder) =>
  existsSync(join(folder, "backups")) ? readdirSync(join(folder, "backups")) : [];

test("a new database is private and needs no backup, and opening it again leaves the migrator alone", async () => {
  const folder = await folderWithAna();
  const { upgrade } = await import("#db/upgrade.ts");
  expect(upgrade).toHaveBeenCalledWith(folder, MIGRATIONS);
  vi.mocked(upgrade).mockClear();
  expect(await peopleIn(folder)).toHaveLength(1);
  expect(upgrade).not.toHaveBeenCalled();
  expect([backupsIn(folder), statSync(join(folder, "helios.db")).mode & 0o777]).toEqual([[], 0o600]);
});

test("processes that start together migrate once, after a backup that the earlier release opens", async () => {
  const folder = await folderWithAna();
  const later = laterRelease(ADD_COLUMN);
  for (const people of await Promise.all([1, 2, 3].map(() => peopleIn(folder, later))))
    expect(people).toMatchObject([{ email: "ana@example.com", office: "Lisbon" }]);

  expect(backupsIn(folder)).toEqual([expect.stringMatching(/^before-upgrade-/)]);
  const unpacked = scratchFolder();
  await unpack(join(folder, "backups", backupsIn(folder)[0]), unpacked);
  const [ana] = await peopleIn(unpacked);
  expect([ana.email, ana.office]).toEqual(["ana@example.com", undefined]);
});

test("rebuilding a table keeps the rows that cascade from it, and only three backups are kept", async () => {
  const folder = await folderWithAna();
  const steps = [
    ["create table desks (email text references people on delete cascade)"],
    ["insert into desks values ('ana@example.com')"],
    ADD_COLUMN,
    [
      "create table new_people (email text primary key)",
      "insert into new_people select email from people",
      "drop table people",
      "alter table new_people rename to people",
    ],
  ];
  for (const count of [1, 2, 3]) await withDatabase(folder, laterRelease(...steps.slice(0, count)));
  const desks = await withDatabase(folder, laterRelease(...steps), (db) =>
    db.prepare("select * from desks").all(),
  );
  expect([desks.length, backupsIn(folder).length]).toEqual([1, 3]);
});

test("a migration that fails halfway changes nothing, however often it is tried", async () => {
  const folder = await folderWithAna();
  const before = await peopleIn(folder);
  const broken = laterRelease(ADD_COLUMN, ["delete from people", "insert into nowhere values (1)"]);
  for (const _ of [1, 2])
    await expect(openDatabase(folder, broken)).rejects.toThrow(/no such table: nowhere.*Nothing was changed/);
  expect([await peopleIn(folder), backupsIn(folder)]).toEqual([before, []]);
});

test("nothing is migrated without its backup", async () => {
  const folder = await folderWithAna();
  writeFileSync(join(folder, "backups"), "a file in the folder's place");
  await expect(openDatabase(folder, laterRelease(ADD_COLUMN))).rejects.toThrow(
    "could not be backed up first",
  );
  expect((await peopleIn(folder))[0]).not.toHaveProperty("office");
});

test("an earlier release that still runs is not migrated under, and afterwards refuses the database", async () => {
  const cwd = projectWithExport({ tables: [tableResource("acme.shop.orders")] });
  const folder = join(cwd, ".helios");
  await withDatabase(folder, MIGRATIONS);
  const earlier = spawnHelios(["start", "--port", "0"], { cwd });
  onTestFinished(() => void earlier.child.kill());
  await waitFor(() => earlier.output.stdout.includes("Open "), "the first crawl");
  const later = laterRelease(ADD_COLUMN);
  await expect(openDatabase(folder, later)).rejects.toThrow("started earlier still has it open");

  earlier.child.kill("SIGKILL");
  await earlier.done;
  await withDatabase(folder, later);
  const bytes = readFileSync(join(folder, "helios.db"));
  for (const command of [["start", "--port", "0"], ["crawl"], ["backup"]]) {
    expect(await runHelios(command, { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^helios: .*from a newer release of Helios.*\n$/),
    });
  }
  expect(readFileSync(join(folder, "helios.db")).equals(bytes)).toBe(true);
});

const otherProgram = (sql) => (file) => {
  rmSync(file);
  new Sqlite(file).exec(sql).close();
};

test.each([
  ["text", (file) => writeFileSync(file, "Notes on the catalog\n".repeat(50)), "is damaged"],
  ["half a database", (file) => writeFileSync(file, readFileSync(file).subarray(0, 20_000)), "is damaged"],
  ["an empty file", (file) => writeFileSync(file, ""), "is empty"],
  ["another program's database", otherProgram("create table notes (text)"), "another program"],
  [
    "another program's that uses drizzle",
    otherProgram("create table __drizzle_migrations as select 1900000000000 as created_at"),
    "another program",
  ],
])("%s is refused and left as it is", async (_, spoil, message) => {
  const folder = await folderWithAna();
  const file = join(folder, "helios.db");
  spoil(file);
  const bytes = readFileSync(file);
  await expect(openDatabase(folder)).rejects.toThrow(message);
  expect(readFileSync(file).equals(bytes)).toBe(true);
});
