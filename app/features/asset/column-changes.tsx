import { Badge } from "#app/ui/index.ts";
import type { ColumnChange } from "#catalog/store";
import { formatNumber } from "#catalog/util/format.ts";

const SHOWN = 20;

export function ColumnChanges({ changes }: { changes: ColumnChange[] }) {
  return (
    <ul className="space-y-1 text-xs">
      {changes.slice(0, SHOWN).map(({ path, from, to }) => (
        <li key={path} className="flex flex-wrap items-center gap-x-2">
          {from && to ? (
            <Badge tone="warn">Changed</Badge>
          ) : to ? (
            <Badge tone="good">Added</Badge>
          ) : (
            <Badge tone="bad">Removed</Badge>
          )}
          <span className="wrap-anywhere font-mono">{path}</span>
          <span className="font-mono text-muted">{[from, to].filter(Boolean).join(" → ")}</span>
        </li>
      ))}
      {changes.length > SHOWN && (
        <li className="text-muted">and {formatNumber(changes.length - SHOWN)} more</li>
      )}
    </ul>
  );
}
