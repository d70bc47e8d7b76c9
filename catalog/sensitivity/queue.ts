// The assets that wait to be worked out again. It is stored, so that the work resumes after a crash.

import type { Catalog } from "#catalog/store";
import { preparedFor } from "#db/queries.ts";

const statements = preparedFor((db) => ({
  add: db.$prepare<[number, number]>(
    `insert into propagation_queue (asset_id, urgent) values (?, ?)
     on conflict (asset_id) do update set urgent = max(urgent, excluded.urgent)`,
  ),
  first: db
    .$prepare<[number], number>(
      "select asset_id from propagation_queue where urgent = ? order by position limit 1",
    )
    .pluck(),
  has: db.$prepare<[number, number]>("select 1 from propagation_queue where asset_id = ? and urgent = ?"),
  remove: db.$prepare<[number]>("delete from propagation_queue where asset_id = ?"),
}));

/** One of the two lanes. An asset waits in one at most, and moves only to the urgent one. */
export function queueOf({ db }: Catalog, lane: "urgent" | "backlog") {
  const run = statements(db);
  const urgent = Number(lane === "urgent");
  return {
    add: (assetId: number) => void run.add.run(assetId, urgent),
    first: () => run.first.get(urgent),
    has: (assetId: number) => run.has.get(assetId, urgent) !== undefined,
    remove: (assetId: number) => void run.remove.run(assetId),
  };
}

export type PropagationQueue = ReturnType<typeof queueOf>;
