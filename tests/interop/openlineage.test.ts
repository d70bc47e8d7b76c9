import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { tokenFor } from "#tests/support/callers.ts";
import { projectWithExport, startHelios, tableResource, waitFor } from "#tests/support/helios.ts";
import { findOnPath, installTool } from "#tests/support/tools.ts";

test.skipIf(!findOnPath("micromamba"))(
  "the openlineage-python client reports runs, lineage and tests",
  async () => {
    const bin = installTool("openlineage", {
      conda: ["python=3.13", "pip"],
      pip: ["openlineage-python==1.54.0"],
    });
    const tables = [tableResource("acme.shop.orders"), tableResource("acme.mart.sales", ["order_id"])];
    const portal = await startHelios({ cwd: projectWithExport({ tables }) });
    onTestFinished(() => portal.stop());
    const emitAs = async (role) =>
      promisify(execFile)(join(bin, "python"), [
        join(import.meta.dirname, "emit-openlineage.py"),
        portal.url,
        await tokenFor(portal, role),
      ]);
    const read = async (path) => (await portal.api(path)).body;

    await expect(emitAs("viewer")).rejects.toThrow(/403/);
    await emitAs("steward");

    const { nodes, edges } = await read("assets/mart.sales/lineage");
    expect(edges.map(({ from, to }) => `${from} > ${to}`)).toEqual([
      "acme.shop.orders > acme.mart.sales",
      "acme.mart.sales > gs://exports/sales.csv",
    ]);
    expect((await read("assets/mart.sales/lineage?direction=up&column=order_id")).edges).toMatchObject([
      { fromColumn: "id", flow: "copied" },
    ]);
    const { accounts } = await read(`lineage/evidence?from=${nodes[1].id}&to=${nodes[0].id}`);
    expect(accounts).toMatchObject([
      { origin: "openlineage", sql: "SELECT id FROM shop.orders WHERE a = ?" },
    ]);
    expect((await read("assets/mart.sales/quality")).jobs).toMatchObject([
      { name: "nightly.sales", runs: [{ outcome: "succeeded" }, { outcome: "failed" }] },
    ]);
    await waitFor(
      async () =>
        (await read("alerts")).items.map(({ title }) => title).join() === "1 test fails on shop.orders",
      "the failed test to be the only alert",
      60_000,
    );
  },
);
