import { expect, onTestFinished, test } from "vitest";
import { projectWithExport, startHelios, tableResource } from "#tests/support/helios.ts";

const numbers = (length) => Array.from({ length }, (_, at) => 1000 + at);

test("a page's number leads to its part of a list", async () => {
  const tables = [
    tableResource(
      "acme.many.wide",
      numbers(201).map((at) => `c${at}`),
    ),
    ...numbers(100).map((at) => tableResource(`acme.many.t${at}x`)),
  ];
  const portal = await startHelios({ cwd: projectWithExport({ tables }) });
  onTestFinished(() => portal.stop());
  const textOf = async (path) => (await (await fetch(portal.url + path)).text()).replaceAll("<!-- -->", "");

  for (const [path, last] of [
    ["assets/acme.many", "acme.many.wide"],
    ["assets/acme.many.wide", "c1200"],
  ]) {
    const [first, second] = [await textOf(path), await textOf(`${path}?page=2`)];
    expect([first.includes("Page 1 of 2"), second.includes("Page 2 of 2")], path).toEqual([true, true]);
    expect(
      [first, second].map((html) => /<table.*<\/table>/s.exec(html)[0].includes(last)),
      path,
    ).toEqual([false, true]);
  }
});
