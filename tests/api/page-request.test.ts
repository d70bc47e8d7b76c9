import { expect, test } from "vitest";
import { pageLoader } from "#app/route.server.ts";
import { uncounted } from "#catalog/util/paging.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";

test("a newest-first list offers older items only while there are some", async () => {
  const stored = [4, 3, 2, 1].map((id) => ({ id }));
  const loader = pageLoader(({ paging }) => {
    const { limit, cursor = 5 } = paging(2, "before");
    return uncounted(
      stored.filter(({ id }) => id < cursor),
      { limit },
      ({ id }) => id,
    );
  });
  const context = { catalog: await emptyCatalog() };
  const load = async (query) =>
    (await loader({ request: new Request(`http://localhost/${query}`), params: {}, context })).json();
  expect(await load("")).toEqual({ items: stored.slice(0, 2), next: "3" });
  expect(await load("?before=3")).toEqual({ items: stored.slice(2), next: null });
});
