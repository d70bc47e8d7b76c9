import { expect, test } from "vitest";
import { valueFault } from "#catalog/model/onboarding/mapping.ts";
import { REFORMAT_NAMES, REFORMATS } from "#catalog/model/onboarding/reformats.ts";
import { WAREHOUSE_TYPES } from "#catalog/model/onboarding/warehouse-types.ts";
import { dbtModel } from "#catalog/onboarding";
import { findOnPath } from "#tests/support/tools.ts";
import { runInZetaSql } from "./zetasql.ts";

const place = { project: "p", dataset: "d", table: "t" };

function modelOver(rawRow, fields, columns) {
  const content = { destination: place, rawTable: place, owner: "o", description: "", columns };
  const { sql } = dbtModel({ content, baseline: { fields, primaryKey: [] } });
  return sql.replace(/\{\{ config.*/, "").replace(/\{\{ source.*/, () => `(select ${rawRow})`);
}

const fieldOf = (steps, arrivesAs) => ({ path: steps.join("."), steps, arrivesAs, description: "" });

test.skipIf(!findOnPath("micromamba"))(
  "ZetaSQL, Google's engine, gives every cast and reformat that the wizard offers its stated type and value",
  async () => {
    const typed = WAREHOUSE_TYPES.map((arrivesAs) => {
      const field = fieldOf(["x"], arrivesAs);
      const columns = [undefined, ...REFORMAT_NAMES]
        .flatMap((reformat) =>
          WAREHOUSE_TYPES.map((type) => ({
            source: "x",
            type,
            reformat,
            pattern: REFORMATS[reformat]?.examplePattern,
          })),
        )
        .filter((column) => !valueFault(field, column))
        .map((column, index) => ({ ...column, name: `c${index}` }));
      const types = columns.map(({ name }) => `typeof(${name})`);
      const model = modelOver(`cast(null as ${arrivesAs}) as x`, [field], columns);
      return [
        `select array_to_string([${types}], ',') from (${model})`,
        columns.map(({ type }) => type.replace("FLOAT64", "DOUBLE")).join(),
      ];
    });
    const valued = [
      ["1999 as x", ["x"], "INT64", { reformat: "cents", type: "NUMERIC" }, "19.99"],
      ["86400000 as x", ["x"], "INT64", { reformat: "epoch-millis", type: "DATE" }, "1970-01-02"],
      [
        "'02/01/2027' as x",
        ["x"],
        "STRING",
        { reformat: "parse-time", pattern: "%d/%m/%Y", type: "DATE" },
        "2027-01-02",
      ],
      [
        "date '2027-01-02' as x",
        ["x"],
        "DATE",
        { reformat: "format-time", pattern: "{{%Y'", type: "STRING" },
        "{{2027'",
      ],
      ["'a' as `b {{ c`", ["b {{ c"], "STRING", { reformat: "upper", type: "STRING" }, "A"],
      ["struct(struct(7 as zip) as home) as x", ["x", "home", "zip"], "INT64", { type: "INT64" }, "7"],
      [
        `json '{"it\\'s": "2027-01-02T03:00:00Z"}' as x`,
        ["x", "it's"],
        "TIMESTAMP",
        { type: "DATE" },
        "2027-01-02",
      ],
      ["[1, 2] as x", ["x"], "JSON", { type: "STRING" }, "[1,2]"],
    ].map(([rawRow, steps, arrivesAs, column, expected]) => {
      const field = fieldOf(steps, arrivesAs);
      return [
        `select cast(c as string) from (${modelOver(rawRow, [field], [{ ...column, source: field.path, name: "c" }])})`,
        expected,
      ];
    });

    const cases = [...typed, ...valued];
    const rows = await runInZetaSql(cases.map(([sql]) => sql));
    expect(rows.flat()).toEqual(cases.map(([, expected]) => expected));
  },
  600_000,
);
