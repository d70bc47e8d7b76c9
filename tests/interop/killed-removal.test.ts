import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decided, stale } from "#tests/cleanup/live-warehouse.ts";
import { spawnHelios } from "#tests/support/helios.ts";

test("killed at each step of a removal, nothing is dropped without its backup, and the next run finishes", {
  timeout: 600_000,
}, async () => {
  const resources = () => [
    stale("log_2020", { description: "First" }),
    stale("log_2021"),
    stale("other"),
    stale("another"),
  ];
  const { fake, cwd, apply, helios, namesInShop, snapshots } = await decided(resources(), ["log_*"]);
  const data = join(cwd, ".helios");
  cpSync(data, join(cwd, "decided"), { recursive: true });

  const steps = [
    ["tables.iam", 0],
    ["datasets.insert", 0],
    ["datasets.patch", 0],
    ["jobs.insert", 0],
    // After two snapshots come two trials, each of which deletes before and after.
    ["jobs.insert", 3],
    ["tables.delete", 4],
    ["tables.delete", 5],
  ];
  for (const [method, after] of steps) {
    rmSync(data, { recursive: true });
    cpSync(join(cwd, "decided"), data, { recursive: true });
    fake.warehouse.put(...resources()).drop("acme.helios_archive_us");

    // The call takes effect, and the process dies before it hears so.
    const running = spawnHelios(["cleanup", "apply", "--confirm", "drop 1"], { cwd });
    fake.inject((_, answer) => void [running.child.kill("SIGKILL"), answer()], { method, after, times: 1 });
    expect((await running.done).code, method).toBe(null);
    fake.reset();
    const backedUp = snapshots().map(
      ({ snapshotDefinition }) => snapshotDefinition.baseTableReference.tableId,
    );
    expect([...namesInShop(), ...backedUp], method).toEqual(expect.arrayContaining(["log_2020", "log_2021"]));

    expect((await apply()).code, method).toBe(0);
    expect([namesInShop(), snapshots().length], method).toEqual([["another", "busy", "other"], 2]);
    expect((await helios("cleanup", "restore", "log_*")).code, method).toBe(0);
    expect(
      fake.warehouse.table({ projectId: "acme", datasetId: "shop", tableId: "log_2020" }).description,
      method,
    ).toBe("First");
  }
});
