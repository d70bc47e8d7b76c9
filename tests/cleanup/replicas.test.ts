// A job on a replica is logged in the replica's region, so the table's own region shows no read.
import { expect, test } from "vitest";
import { projectWith, runHelios } from "#tests/support/helios.ts";
import { liveWarehouse, stale } from "./live-warehouse.ts";

async function candidatesIn(cwd) {
  const crawl = await runHelios(["crawl"], { cwd });
  const { stdout } = await runHelios(["cleanup", "list"], { cwd });
  return { said: crawl.stdout + crawl.stderr, names: [...new Set(stdout.match(/acme\.\w+\.\w+/g))] };
}

test("nothing that has a replica is a candidate, in a crawl or in an export", async () => {
  const replicas = [{ projectId: "acme", datasetId: "far", tableId: "copy" }];
  const { fake, cwd, helios } = await liveWarehouse([
    stale("plain"),
    stale("mirrored.orders"),
    stale("copied", { replicas }),
  ]);
  fake.warehouse.replicate("acme.mirrored", "us-east4");
  expect((await candidatesIn(cwd)).names).toEqual(["acme.shop.plain"]);

  await helios("export", "export");
  const offline = projectWith({
    sources: [{ name: "offline", type: "bigquery-export", path: `${cwd}/export` }],
  });
  expect((await candidatesIn(offline)).names).toEqual(["acme.shop.plain"]);
});

test("nothing is a candidate while the replicas cannot be listed", async () => {
  const { fake, cwd } = await liveWarehouse([stale("plain")]);
  fake.missingRoles.add("metadataViewer");
  expect(await candidatesIn(cwd)).toEqual({
    names: [],
    said: expect.stringContaining("Its replicas could not be listed"),
  });
  fake.missingRoles.clear();
  expect((await candidatesIn(cwd)).names).toEqual(["acme.shop.plain"]);
});
