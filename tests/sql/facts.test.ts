import { describe, expect, test } from "vitest";
import { analyse, columnList, shortColumn, shortName, tableList } from "./ferry.ts";

const last = (sql, options) => analyse(sql, options).statements.at(-1);
const flows = (sql) =>
  Object.fromEntries(
    last(sql).columns.map(({ path, sources }) => [
      path,
      sources
        .map((source) => `${source.flow} ${shortColumn(source)}`)
        .sort()
        .join(", "),
    ]),
  );

describe("flows", () => {
  test("a value is copied, picked, computed or masked", () => {
    expect(
      flows(
        "SELECT name AS a, IF(pay > 0, name, NULL) AS b, UPPER(name) AS c, MAX(pay) OVER (PARTITION BY boss_id) AS d FROM crew",
      ),
    ).toEqual({
      a: "copied crew.name",
      b: "masked crew.pay, picked crew.name",
      c: "computed crew.name",
      d: "masked crew.boss_id, picked crew.pay",
    });
  });

  test("unions, UNNEST and temporary tables copy", () => {
    expect(
      flows(
        "CREATE TEMP TABLE t AS SELECT stop FROM trips, UNNEST(legs) UNION ALL SELECT name FROM crew; SELECT * FROM t",
      ),
    ).toEqual({
      stop: "copied crew.name, copied trips.legs.stop",
    });
  });

  test("a struct is followed field by field, whether passed whole or built", () => {
    expect(flows("SELECT port.geo, STRUCT(route AS r, fare * 2 AS f) AS s FROM trips")).toEqual({
      geo: "copied trips.port.geo",
      "geo.lat": "copied trips.port.geo.lat",
      "geo.lon": "copied trips.port.geo.lon",
      s: "computed trips.fare, computed trips.route",
      "s.r": "copied trips.route",
      "s.f": "computed trips.fare",
    });
  });

  test("an inserted struct's fields take the target's names", () => {
    expect(flows("INSERT mart.places SELECT * FROM docks")).toMatchObject({
      "at.north": "copied docks.spot.y",
      "at.east": "copied docks.spot.x",
    });
  });

  test("one view's output serves as the next one's schema", () => {
    const first = last("SELECT ARRAY_AGG(STRUCT(port.geo AS g)) AS visits FROM trips").columns;
    const second = last("SELECT v.g.* FROM first_view, UNNEST(visits) v", { columnsOf: () => first });
    expect(second.columns.map(({ type, sources }) => [type, columnList(sources)])).toEqual([
      ["FLOAT64", "first_view.visits.g.lat"],
      ["FLOAT64", "first_view.visits.g.lon"],
    ]);
  });
});

describe("the output schema", () => {
  test("has the types that are known, and claims no others", () => {
    const { columns, columnsComplete } = last(
      "SELECT flags, f, COUNT(*) n, CAST(fare AS INT) c, fare > 0 b, fare + 1 x, IF(TRUE, 0, fare) y FROM trips, UNNEST(flags) f",
    );
    expect(columnsComplete).toBe(true);
    expect(columns.map(({ type, mode }) => [type, mode].filter(Boolean).join(" "))).toEqual([
      "STRING repeated",
      "STRING",
      "INT64",
      "INT64",
      "BOOL",
      "",
      "",
    ]);
  });

  test.each([
    "SELECT * FROM loose",
    "SELECT TO_JSON(t) FROM loose t",
    "SELECT x FROM loose, slack",
    "SELECT no_such_column FROM crew",
    "INSERT loose SELECT name FROM crew",
    "INSERT mart.fleet SELECT * FROM loose",
  ])("is marked incomplete for %s", (sql) => {
    expect(last(sql).columnsComplete).toBe(false);
  });
});

describe("references", () => {
  test.each([
    ["WITH a AS (SELECT * FROM crew) SELECT name FROM a WHERE pay > 0", "crew.name crew.pay", "crew.pay"],
    [
      "SELECT name FROM (SELECT c.* EXCEPT (pay), boss_id + 1 FROM crew c)",
      "crew.boss_id crew.name crew.pay",
      "crew.boss_id crew.pay",
    ],
    [
      "SELECT 1 FROM (FROM pings_* UNION ALL BY NAME (SELECT 1 AS knots, 2 AS vessel_id))",
      "pings_*.knots pings_*.vessel_id",
      "pings_*.knots pings_*.vessel_id",
    ],
    ["SELECT 1 FROM (FROM pings_* FULL UNION ALL BY NAME SELECT 1 AS knots)", "", ""],
    ["SELECT [crew_id, boss_id][0] FROM crew", "crew.boss_id crew.crew_id", "crew.boss_id"],
    ["SELECT stop FROM trips, UNNEST(legs)", "trips.legs.stop", ""],
    ["SELECT COUNT(*) FROM trips, UNNEST(legs)", "trips.legs", "trips.legs"],
    [
      "SELECT port.code FROM trips WHERE TO_JSON_STRING(port) != ''",
      "trips.port trips.port.code",
      "trips.port",
    ],
    [
      "SELECT 1 FROM (SELECT DISTINCT * FROM temps)",
      "temps.agency temps.crew_id temps.name",
      "temps.agency temps.crew_id temps.name",
    ],
    [
      "SELECT name AS pay FROM crew WHERE EXISTS (SELECT * FROM temps) GROUP BY pay, boss_id ORDER BY 1",
      "crew.boss_id crew.name",
      "crew.boss_id",
    ],
    [
      "SELECT name FROM crew EXCEPT DISTINCT SELECT agency FROM temps",
      "crew.name temps.agency",
      "temps.agency",
    ],
    ["SELECT x FROM loose, slack", "loose.x slack.x", "loose.x slack.x"],
    ["DELETE crew WHERE pay = 0", "crew.pay", "crew.pay"],
    [
      "CREATE TEMP TABLE t AS SELECT * FROM crew WHERE pay > 0; SELECT name FROM t",
      "crew.name crew.pay",
      "crew.pay",
    ],
  ])("%s", (sql, references, indirect) => {
    const statement = last(sql);
    expect([columnList(statement.references), columnList(statement.indirect)]).toEqual([
      references,
      indirect,
    ]);
    expect(statement.opaqueTables).toEqual([]);
  });

  test.each([
    ["SELECT * EXCEPT (a) FROM loose, crew", "loose"],
    ["SELECT * FROM loose UNION ALL SELECT * FROM slack", "loose slack"],
    ["INSERT mart.fleet SELECT * FROM loose", "loose"],
    ["SELECT a FROM (SELECT * FROM loose)", ""],
    ["UPDATE crew SET pay = ! FROM temps", "crew temps"],
  ])("a table is opaque only where unknown columns are used: %s", (sql, tables) => {
    expect(tableList(last(sql).opaqueTables)).toBe(tables);
  });
});

describe("joins and filters", () => {
  const joins = (sql) =>
    last(sql)
      .joins.map(({ left, right }) => `${shortColumn(left)}=${shortColumn(right)}`)
      .join(" ");
  const filters = (sql) =>
    last(sql)
      .filters.map((filter) => `${shortColumn(filter)}:${filter.comparison}`)
      .join(" ");

  test.each([
    [
      "SELECT 1 FROM crew JOIN temps USING (crew_id, name)",
      "crew.crew_id=temps.crew_id crew.name=temps.name",
    ],
    [
      "WITH a AS (SELECT name AS n FROM crew) SELECT 1 FROM a, temps WHERE LOWER(n) = agency",
      "crew.name=temps.agency",
    ],
    [
      "SELECT 1 FROM crew a JOIN crew b ON a.boss_id = b.crew_id AND a.pay < b.pay",
      "crew.boss_id=crew.crew_id",
    ],
    [
      "SELECT 1 FROM crew c WHERE EXISTS (SELECT 1 FROM vessels v WHERE v.name = c.name)",
      "vessels.name=crew.name",
    ],
    ["SELECT 1 FROM crew WHERE name IN (SELECT agency FROM temps)", "crew.name=temps.agency"],
    [
      "MERGE mart.fleet USING vessels ON id = vessel_id WHEN MATCHED THEN DELETE",
      "mart.fleet.id=vessels.vessel_id",
    ],
    ["SELECT 1 FROM crew WHERE boss_id = crew_id", ""],
  ])("join keys of %s", (sql, expected) => {
    expect(joins(sql)).toBe(expected);
  });

  test.each([
    [
      "SELECT 1 FROM trips WHERE DATE(day) >= @since AND route IN ('a', 'b')",
      "trips.day:range trips.route:equality",
    ],
    [
      "SELECT 1 FROM trips WHERE 5 < fare OR port.code LIKE 'a%' OR NOT route = 'x'",
      "trips.fare:range trips.port.code:other trips.route:other",
    ],
    [
      "SELECT 1 FROM trips WHERE day = (SELECT MAX(day) FROM trips) AND fare > toll",
      "trips.day:equality trips.fare:other trips.toll:other",
    ],
    [
      "SELECT 1 FROM (SELECT day d, SUM(fare) s FROM trips GROUP BY 1) WHERE s > 1 AND d BETWEEN @a AND @b",
      "trips.day:range",
    ],
    ["SELECT 1 FROM (SELECT MAX(day) AS d FROM trips) WHERE d > @a", ""],
  ])("filters of %s", (sql, expected) => {
    expect(filters(sql)).toBe(expected);
  });
});

describe("statements", () => {
  test("each stands on its own tables, through temporary tables and variables", () => {
    const { statements } = analyse(`
      DECLARE n INT64 DEFAULT (SELECT MAX(year) FROM sales);
      CREATE TEMP TABLE t AS SELECT name FROM crew WHERE boss_id = n;
      INSERT t SELECT name FROM temps;
      INSERT mart.fleet (label) SELECT name FROM t;
      DELETE mart.places WHERE id IN (SELECT dock_id FROM docks);
      CREATE PROCEDURE mart.p() BEGIN TRUNCATE TABLE mart.fleet; END`);
    expect(
      statements.map(({ kind, target, temporary, inProcedure, tables }) => [
        kind,
        target ? shortName(target) : temporary,
        tableList(tables),
        inProcedure,
      ]),
    ).toEqual([
      ["other", undefined, "sales", undefined],
      ["create-table", true, "crew sales", undefined],
      ["insert", true, "temps", undefined],
      ["insert", "mart.fleet", "crew sales temps", undefined],
      ["delete", "mart.places", "docks", undefined],
      ["truncate", "mart.fleet", "", true],
    ]);
  });

  test("lineageOnly gives the same lineage, and claims to know no column's use", () => {
    const sql = "SELECT name FROM crew WHERE pay > (SELECT MAX(fare) FROM trips)";
    const { tables, columns } = last(sql);
    expect(last(sql, { lineageOnly: true })).toMatchObject({
      tables,
      columns,
      references: [],
      opaqueTables: tables,
    });
  });

  test("a project's parts are kept apart", () => {
    expect(analyse("SELECT 1 FROM `example.com:fleet.a.b`, `example.com:fleet:a.c`").reads).toEqual([
      { project: "example.com:fleet", dataset: "a", table: "b" },
      { project: "example.com:fleet", dataset: "a", table: "c" },
    ]);
  });
});

describe("gaps", () => {
  test.each([
    ["CALL mart.refresh((SELECT 1 FROM crew))", "crew", [{ reason: "procedure", name: "mart.refresh" }]],
    ["SELECT * FROM `ferry.mart.pick`(1)", "", [{ reason: "table-function", name: "ferry.mart.pick" }]],
    [
      "SELECT mart.rate(1), SAFE.NET.HOST('a'), HLL_COUNT.INIT(1)",
      "",
      [{ reason: "function", name: "mart.rate" }],
    ],
    ["SELECT * FROM GRAPH_TABLE(mart.g MATCH (n) RETURN n.id)", "", [{ reason: "graph", name: "mart.g" }]],
    ["CALL BQ.REFRESH_MATERIALIZED_VIEW('a.b'); SELECT * FROM ML.WEIGHTS(MODEL mart.m)", "", []],
    ["EXECUTE IMMEDIATE 'SELECT 1 FROM crew'", "crew", []],
    ["EXECUTE IMMEDIATE (SELECT name FROM crew)", "crew", [{ reason: "dynamic-sql" }]],
    [
      "EXECUTE IMMEDIATE 'SELECT 1 FROM crew, ops.pings_' || @day || ' JOIN ' || @other",
      "crew pings_*",
      [{ reason: "dynamic-sql" }],
    ],
    [
      "EXECUTE IMMEDIATE FORMAT('SELECT %d FROM `%s.ops.a`, ops.%s, temps', 1, @p, @t)",
      "temps",
      [{ reason: "dynamic-sql" }],
    ],
    [
      "DECLARE q DEFAULT 'FROM crew'; IF @x THEN SET q = 'FROM temps'; END IF; EXECUTE IMMEDIATE q",
      "crew temps",
      [{ reason: "dynamic-sql" }],
    ],
    [
      "DECLARE q DEFAULT 'FROM crew'; LOOP EXECUTE IMMEDIATE q; SET q = @next; END LOOP",
      "crew",
      [{ reason: "dynamic-sql" }],
    ],
    ["SET @@dataset_id = @which; SELECT 1 FROM crew", "crew", [{ reason: "unresolved-table", name: "crew" }]],
  ])("%s", (sql, reads, gaps) => {
    const analysis = analyse(sql);
    expect([tableList(analysis.reads), analysis.gaps, analysis.errors]).toEqual([reads, gaps, []]);
  });

  test("a short name with no default dataset is still a read", () => {
    expect(
      analyse("WITH a AS (SELECT 1) SELECT 1 FROM a, crew", { defaultDataset: undefined }),
    ).toMatchObject({
      reads: [{ project: "ferry", dataset: "", table: "crew" }],
      gaps: [{ reason: "unresolved-table", name: "crew" }],
    });
  });
});
