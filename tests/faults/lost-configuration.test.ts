import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prepareWorkspace } from "#cli/first-start.ts";
import { runHelios } from "#tests/support/helios.ts";
import { company, rowsIn } from "./company.ts";

test("no command crawls a catalog without the file that it was made from", async () => {
  const { cwd, data } = company();
  renameSync(join(cwd, "helios.yaml"), join(cwd, "company.yaml"));
  prepareWorkspace({ data, project: ["tried-first"] });
  // What an earlier `start` left behind must not stand in for the file.
  writeFileSync(join(data, "generated.yaml"), "sources: []\nsearch: {semantic: false}");
  expect((await runHelios(["crawl", "--config", "company.yaml"], { cwd })).code).toBe(0);

  for (const command of ["crawl", "cleanup plan", "cleanup apply", "cleanup restore busy"]) {
    const { code, stderr } = await runHelios(command.split(" "), { cwd });
    expect([code, stderr], command).toEqual([2, expect.stringContaining("There is no helios.yaml here")]);
  }
  expect(() => prepareWorkspace({ data, project: ["another"] })).toThrow("made from a configuration file");
  expect(rowsIn(data, "select distinct status from assets")).toEqual([["present"]]);
});
