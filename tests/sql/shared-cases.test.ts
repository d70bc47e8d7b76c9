import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answerLine } from "#cli/sql-lineage/answer.ts";
import { hasTestData, testData } from "#tests/support/test-data.ts";

const linesOf = (file) => readFileSync(testData("sql-lineage", file), "utf8").trim().split("\n");
const sortedSources = (columns) =>
  Object.fromEntries(
    Object.entries(columns).map(([name, sources]) => [name.toLowerCase(), sources.toSorted()]),
  );

describe.skipIf(!hasTestData)("the shared SQL data", () => {
  test("every lineage case is exactly right", () => {
    for (const line of linesOf("cases.ndjson")) {
      const { id, reads, writes, columns } = JSON.parse(line);
      const answer = answerLine(line, 1, {});
      expect({ ...answer, columns: sortedSources(answer.columns), gaps: undefined }).toEqual({
        id,
        reads: reads.toSorted(),
        writes: writes.toSorted(),
        columns: sortedSources(columns),
      });
    }
  });

  test("every Spider 2.0 query parses and gives exactly its reads", () => {
    for (const line of linesOf("spider2.ndjson")) {
      const { id, reads } = JSON.parse(line);
      const answer = answerLine(line, 1, {});
      expect({ id, reads: answer.reads, error: answer.error }).toEqual({ id, reads: reads.toSorted() });
    }
  });
});
