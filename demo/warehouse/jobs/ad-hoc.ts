// People at the query console.
import { DAY, startOfDay } from "#catalog/util/time.ts";
import { busyness } from "../calendar.ts";
import { PEOPLE, type Person, PROJECTS, type Team } from "../company.ts";
import type { Random } from "../random.ts";
import type { DemoTable, Query, Warehouse } from "../warehouse.ts";
import { type DailyJobs, type DemoJob, selectOf, workingTime } from "./job.ts";
import { MISTAKES, QUESTIONS, type Question } from "./questions.ts";
import { consoleJobId } from "./writes.ts";

interface AdHocQuery {
  query: Query;
  people: Person[];
  error?: DemoJob["error"];
}

const QUERIES_A_DAY = 44;
const QUESTION_WEIGHT = 24;
const MISTAKE_WEIGHT = 6;
const RERUN_RATE = 0.08;
const DAYS_OF_INTEREST = 12;

const EVERYONE = Object.values(PEOPLE);
const membersOf = (...teams: (Team | undefined)[]) => EVERYONE.filter(({ team }) => teams.includes(team));
const isEmployed = ({ leftOn }: Person, day: number) => !leftOn || day <= startOfDay(leftOn);
const repeat = <T>(items: T[], times: number): T[] => Array.from({ length: times }, () => items).flat();

export function adHocQueries(warehouse: Warehouse): DailyJobs {
  const asked = ({ sql, askedBy, error }: Question): AdHocQuery => ({
    query: warehouse.query(sql),
    people: membersOf(...askedBy),
    error,
  });
  const looks = (table: DemoTable): AdHocQuery[] =>
    looksAt(table).map((sql) => ({ query: warehouse.query(sql), people: audienceOf(table) }));
  const asks = [
    ...repeat(QUESTIONS.map(asked), QUESTION_WEIGHT),
    ...repeat(MISTAKES.map(asked), MISTAKE_WEIGHT),
    ...warehouse.tables.flatMap((table) =>
      table.popularity ? repeat(looks(table), table.popularity + 1) : [],
    ),
  ];

  return (day, random) => {
    const count = Math.round(QUERIES_A_DAY * busyness(day) * (0.7 + 0.6 * random.fraction()));
    return Array.from({ length: count }, () => random.pick(asks)).flatMap(({ query, people, error }) => {
      const person = random.pick(people);
      if (day < query.validFrom || !isEmployed(person, day)) return [];
      const job = { ...typed(query, person, day, random), error };
      if (error || !random.chance(RERUN_RATE)) return [job];
      return [
        job,
        { ...job, id: consoleJobId(day, random), at: job.at + random.between(30_000, 900_000), cached: true },
      ];
    });
  };
}

/** Whoever makes a table by hand looks at it for some days, and then mostly forgets it. */
export function firstLooks(warehouse: Warehouse): DailyJobs {
  const made = warehouse.tables.flatMap((table) =>
    table.writer === "hand" && table.owner
      ? {
          owner: table.owner,
          since: table.createdOn,
          queries: looksAt(table).map((sql) => warehouse.query(sql)),
        }
      : [],
  );
  return (day, random) =>
    made
      .filter(({ since }) => day > since && day <= since + DAYS_OF_INTEREST * DAY)
      .filter(({ owner }) => isEmployed(owner, day) && random.chance(busyness(day) / 2))
      .map(({ owner, queries }) => typed(random.pick(queries), owner, day, random));
}

function typed(query: Query, person: Person, day: number, random: Random): DemoJob {
  return {
    ...selectOf(query, day, random),
    at: workingTime(day, random),
    id: consoleJobId(day, random),
    project: PROJECTS.analytics,
    user: person.email,
  };
}

function audienceOf({ dataset, owner, popularity = 0 }: DemoTable): Person[] {
  if (dataset.owner) return [dataset.owner];
  if (dataset.restricted) return membersOf(dataset.team);
  const closest = membersOf(dataset.team, owner?.team);
  return popularity > 2 ? [...repeat(closest, 3), ...EVERYONE] : closest;
}

/** Three queries that anyone might write on meeting a table. They leave its later columns unread. */
function looksAt({ name, fields, partitionBy, partitionFilterRequired }: DemoTable): string[] {
  const plain = fields.filter(
    (field) => field.fields.length === 0 && field.mode !== "REPEATED" && !field.policyTag,
  );
  const first = (...types: string[]) =>
    plain.find((field) => types.includes(field.type) && !/(^|_)id$/.test(field.name))?.name;
  const date = partitionBy ?? first("DATE", "TIMESTAMP");
  const category = first("STRING");
  const amount = first("NUMERIC");

  const recent = date ? ` WHERE ${date} >= '$day'` : "";
  const columns = plain.slice(0, 5).map((field) => field.name);
  const totals = amount ? `COUNT(*) AS n, SUM(${amount}) AS total` : "COUNT(*) AS n";
  return [
    `SELECT ${columns.join(", ")} FROM {${name}}${partitionFilterRequired ? recent : ""} LIMIT 100`,
    `SELECT ${totals} FROM {${name}}${recent}`,
    category
      ? `SELECT ${category}, ${totals}\nFROM {${name}}${recent}\nGROUP BY 1\nORDER BY 2 DESC`
      : `SELECT * FROM {${name}}${recent} LIMIT 10`,
  ];
}
