import clsx from "clsx";
import { useState } from "react";
import { Button, Card } from "#app/ui/index.ts";
import { formatNumber } from "#catalog/util/format.ts";
import { ColumnRow, ROW_GRID } from "./column-row.tsx";
import { faultsIn, type StepProps } from "./state.ts";

const ROWS_AT_A_TIME = 100;

export function ColumnsStep({ draft, plan: { rows }, change }: StepProps) {
  const [filter, setFilter] = useState("");
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const faults = faultsIn(draft, rows);
  const matching = new Set(
    rows.filter(({ field }) => field.path.toLowerCase().includes(filter.trim().toLowerCase())),
  );
  const shown = new Set([...matching].slice(0, most));
  const takeMatching = (isTaken: boolean) =>
    change({ rows: rows.map((row) => (matching.has(row) ? { ...row, isTaken } : row)) });
  const takenCount = rows.filter(({ isTaken }) => isTaken).length;

  return (
    <Card
      flush
      title={`${formatNumber(takenCount)} of ${formatNumber(rows.length)} fields are taken`}
      description="An omitted field is not asked of the ingestion tool. The others are renamed, reformatted and cast by dbt."
      actions={
        <>
          <Button small onClick={() => takeMatching(true)}>
            Take {filter ? "these" : "all"}
          </Button>
          <Button small onClick={() => takeMatching(false)}>
            Omit {filter ? "these" : "all"}
          </Button>
          <input
            type="search"
            aria-label="Filter fields"
            placeholder="Filter fields"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
            className="field w-40 text-[13px]"
          />
        </>
      }
    >
      <div aria-hidden className={clsx(ROW_GRID, "border-b font-medium text-muted text-xs max-md:hidden")}>
        <span>Field in the source</span>
        <span>Name in the warehouse</span>
        <span>Reformat</span>
        <span>Type</span>
      </div>
      <ul aria-label="Columns" className="divide-y">
        {rows.map(
          (row, index) =>
            (shown.has(row) || faults.has(row)) && (
              <ColumnRow
                // biome-ignore lint/suspicious/noArrayIndexKey: rows never move, and two may take one field
                key={index}
                row={row}
                fault={faults.get(row)}
                onChange={(next) => change({ rows: rows.with(index, next) })}
              />
            ),
        )}
      </ul>
      {matching.size > most && (
        <div className="border-t px-4 py-2">
          <Button small onClick={() => setMost(most + ROWS_AT_A_TIME)}>
            Show more of the {formatNumber(matching.size)}
          </Button>
        </div>
      )}
    </Card>
  );
}
