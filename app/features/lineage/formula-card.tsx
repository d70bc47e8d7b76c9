import { Card } from "#app/ui/layout.tsx";
import { Sql } from "#app/ui/sql.tsx";
import type { ColumnFormulas } from "#catalog/lineage";
import { countOf } from "#catalog/util/format.ts";
import { NodeName } from "./node-name.tsx";

export function FormulaCard({ steps, truncated }: ColumnFormulas) {
  if (steps.length === 0) return null;
  return (
    <Card title="How it is computed">
      <ol id="formula" className="scroll-mt-28 space-y-4">
        {steps.map(({ key, node, column, hops, expression, filters }) => (
          <li key={key} className="space-y-1.5">
            <div className="flex flex-wrap items-center gap-x-2">
              <NodeName node={node} tab="lineage" />
              <span className="wrap-anywhere font-mono text-accent text-xs">{column}</span>
              {hops > 0 && <span className="text-muted text-xs">{countOf(hops, "hop")} upstream</span>}
            </div>
            <div className="space-y-1.5">
              <Sql text={expression} />
              {filters.length > 0 && (
                <details open={hops === 0} className="space-y-1.5">
                  <summary className="text-muted text-xs">
                    {countOf(filters.length, "filter")} on its rows
                  </summary>
                  <Sql text={filters.join("\n")} />
                </details>
              )}
            </div>
          </li>
        ))}
      </ol>
      {truncated && (
        <p className="mt-4 text-muted text-xs">These are the nearest. Follow one of them to see more.</p>
      )}
    </Card>
  );
}
