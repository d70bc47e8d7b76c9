import { expect, onTestFinished, test } from "vitest";
import { startLocalBigQuery } from "#tests/support/local-bigquery.ts";
import { findOnPath } from "#tests/support/tools.ts";
import { writeBackTo } from "#tests/write-back/support.ts";

test.skipIf(!findOnPath("micromamba"))(
  "descriptions reach the local-bigquery emulator, which keeps its policy tags, rows and others' words",
  async () => {
    const { url, client, stop } = await startLocalBigQuery("acme-test");
    onTestFinished(stop);
    const policyTags = { names: ["projects/acme-test/locations/us/taxonomies/1/policyTags/2"] };
    const [shop] = await client.createDataset("shop", { location: "US" });
    const [orders] = await shop.createTable("orders", {
      schema: [
        { name: "id", type: "INTEGER", mode: "REQUIRED" },
        { name: "buyer", type: "RECORD", fields: [{ name: "email", type: "STRING", policyTags }] },
      ],
    });
    await client.query("INSERT shop.orders (id) VALUES (1), (2)");
    const source = { type: "bigquery", projects: ["acme-test"], exclude: ["local"], endpoint: url };
    const { edit, preview, apply, recrawl, asset } = await writeBackTo({
      ...source,
      writeBack: true,
      jobLog: { enabled: false },
    });
    const { modifiedAt } = asset("acme-test.shop.orders");
    const [{ schema: expected }] = await orders.getMetadata();
    expected.fields[1].fields[0].description = "Where receipts go";

    await edit("acme-test.shop", { description: "The web shop" });
    await edit("orders", {
      description: "Orders",
      columns: [{ path: "buyer.email", description: "Where receipts go" }],
    });
    expect((await apply()).map(({ outcome }) => outcome)).toEqual(["written", "written", "written"]);
    const [written] = await orders.getMetadata();
    expect(written).toMatchObject({ description: "Orders", numRows: "2" });
    expect(written.schema).toEqual(expected);
    expect(written.schema.fields[1].fields[0].policyTags).toEqual(policyTags);
    expect((await shop.getMetadata())[0].description).toBe("The web shop");

    await recrawl();
    expect(await preview()).toEqual([]);
    expect(asset("acme-test.shop.orders").modifiedAt).toBe(modifiedAt);

    await edit("orders", { description: "Ours" });
    const approved = await preview();
    await orders.setMetadata({ description: "Theirs" });
    expect(await apply(approved)).toMatchObject([{ outcome: "conflict", detail: "Theirs" }]);
  },
  600_000,
);
