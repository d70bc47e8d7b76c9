import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { curating } from "#tests/curation/support.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { findOnPath } from "#tests/support/tools.ts";

const soffice = findOnPath("soffice");

/** Opens the text as Calc does when it detects numbers and dates, and saves it with this separator. */
function savedByCalc(csv, separator, language) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "sheet.csv"), csv);
  execFileSync(soffice, [
    `-env:UserInstallation=file://${folder}/profile`,
    "--headless",
    `--infilter=CSV:44,34,76,1,,${language},false,true`,
    ...["--convert-to", `csv:Text - txt - csv (StarCalc):${separator.charCodeAt(0)},34,76`],
    ...["--outdir", join(folder, "saved"), join(folder, "sheet.csv")],
  ]);
  return readFileSync(join(folder, "saved", "sheet.csv"), "utf8");
}

test.skipIf(!soffice).each([
  ["American", ",", 1033],
  ["German", ";", 1031],
])(
  "a sheet that LibreOffice saves the %s way changes only what was typed",
  async (_, separator, language) => {
    const catalog = await emptyCatalog();
    await storeListing(catalog, [
      table("acme.shop.orders"),
      table("acme.shop.carts", { columns: ["id", "total"] }),
    ]);
    const it = curating(catalog);
    await it.edit("orders", { description: 'Größe; "net",\n日本語 😀', certified: true, tags: ["a", "b"] });
    await it.edit("carts", {
      description: "=1+1",
      deprecation: { replacement: "orders", date: "2099-03-04", note: "- going" },
      columns: [{ path: "total", description: "TYPE HERE" }],
    });

    const saved = savedByCalc((await it.exportCsv()).replace("TYPE HERE", "Summe in €"), separator, language);
    expect(await it.importCsv(saved)).toMatchObject({
      problems: [],
      changes: [{ column: "total", after: "Summe in €" }],
      applied: true,
    });
  },
);
