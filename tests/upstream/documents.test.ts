import fc from "fast-check";
import { BSON } from "mongodb";
import { expect, test } from "vitest";
import { withUnsampled } from "#crawler/sources/mongodb/collection.ts";
import { documentColumns } from "#crawler/sources/mongodb/documents.ts";
import { spelled } from "./crawling.ts";

const columnsOf = (documents) =>
  documentColumns(
    documents.map((document) => BSON.deserialize(BSON.serialize(document), { promoteValues: false })),
  );

test("no value is kept, nor an id, address or date that is used as a key", () => {
  const hex = fc.stringMatching(/^[0-9a-f]{24}$/);
  const day = fc.date({ noInvalidDate: true }).map((date) => date.toISOString().slice(0, 10));
  const secret = fc.oneof(
    fc.emailAddress(),
    fc.uuid(),
    hex,
    day,
    fc.ipV4(),
    fc.nat().map((n) => `user_${n + 1000}`),
  );
  fc.assert(
    fc.property(fc.array(secret, { minLength: 1 }), (secrets) => {
      const documents = secrets.map((it) => ({
        note: it,
        [it]: 1,
        by: { [it]: { seen: [{ [it]: it }] }, total: 1 },
      }));
      const stored = JSON.stringify(columnsOf(documents));
      expect(secrets.filter((it) => stored.includes(it))).toEqual([]);
    }),
    { seed: 8 },
  );
});

test("names that change from one document to the next are keys of a map", () => {
  const documents = ["alice", "bob", "carol"].map((name) => ({
    votes: { [name]: { up: true } },
    address: { city: name, line2: name },
  }));
  expect(spelled(columnsOf(documents))).toEqual([
    "votes map",
    "votes.* object",
    "votes.*.up bool",
    "address object",
    "address.city string",
    "address.line2 string",
  ]);
});

test("odd names that most documents share are fields", () => {
  const documents = Array.from({ length: 10 }, (_, n) => ({
    "Tax 2026 (%)": n,
    "2fa": true,
    [`Ann Lee ${n}`]: 1,
  }));
  expect(spelled(columnsOf(documents))).toEqual(["Tax 2026 (%) int", "2fa bool", "* int"]);
});

test("a partial sample drops a field only where the server finds it nowhere", async () => {
  const known = columnsOf([
    { code: 1, rare: { deep: 1 }, dropped: { deep: 1 }, tags: ["a"] },
    { code: "a", rare: { deep: 2 } },
  ]);
  const columns = await withUnsampled(columnsOf([{ code: 1, added: 1, tags: [] }]), known, async (path) =>
    path.startsWith("rare"),
  );
  expect(spelled(columns)).toEqual([
    "code int | string",
    "added int",
    "tags string repeated",
    "rare object",
    "rare.deep int",
  ]);
});
