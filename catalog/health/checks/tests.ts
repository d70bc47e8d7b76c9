import type { Catalog } from "#catalog/store";
import { countOf, someOf } from "#catalog/util/format.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { preparedFor } from "#db/queries.ts";
import { idRanges } from "./checked-tables.ts";
import {
  type AlertTarget,
  alertNameOf,
  type HealthFinding,
  ignoredBefore,
  targetsOfName,
} from "./finding.ts";

interface FailedTest {
  nameId: number;
  name: string;
  column: string | null;
  at: number;
  outcome: string;
  failure: string | null;
}

// If a source has long run a table's other tests but not this one, it was removed from its suite.
const failuresIn = preparedFor((db) =>
  db.$prepare<{ from: number; to: number; heardSince: number; silence: number }, FailedTest>(`
    select name_id as nameId, name, "column", at, outcome, failure from tests
    where id between :from and :to and outcome in ('warned', 'errored', 'failed') and heard_at >= :heardSince
      and not exists (
        select 1 from tests as other
        where other.name_id = tests.name_id and other.source = tests.source and other.at > tests.at + :silence)`),
);

/** One finding for a table's failures, and another for its warnings, which must not hide a later failure. */
export async function checkTests(catalog: Catalog): Promise<HealthFinding[]> {
  const { db } = catalog;
  const heardSince = ignoredBefore(catalog);
  const groups = new Map<
    string,
    { subject: AlertTarget; warns: boolean; names: string[]; since: number; failure: string | null }
  >();
  const add = ({ nameId, name, column, at, outcome, failure }: FailedTest) => {
    for (const subject of targetsOfName(db).all(nameId)) {
      const warns = outcome === "warned";
      const key = `${warns ? "warned" : "failed"} ${subject.node}`;
      const group = groups.get(key) ?? { subject, warns, names: [], since: at, failure };
      group.names.push(column && !name.includes(`_${column}`) ? `${name} (${column})` : name);
      groups.set(key, { ...group, since: Math.min(group.since, at) });
    }
  };
  await forEachPaced(idRanges(catalog, "tests"), (range) => {
    for (const failure of failuresIn(db).all({ ...range, heardSince, silence: catalog.now() - heardSince }))
      add(failure);
  });

  const findings: HealthFinding[] = [];
  await forEachPaced(groups, ([key, { subject, warns, names, since, failure }]) => {
    const verb = warns ? "warn" : "fail";
    findings.push({
      key,
      subject,
      severity: warns ? "amber" : "red",
      title: `${countOf(names.length, `test ${verb}s`, `tests ${verb}`)} on ${alertNameOf(subject)}`,
      detail: `${warns ? "Warning" : "Failing"}: ${someOf(names.sort())}.`,
      since,
      failure,
    });
  });
  return findings;
}
