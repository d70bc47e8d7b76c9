import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "#app/ui/button.tsx";
import type { Exploration } from "#catalog/presenters";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { ColumnPicker } from "./column-picker.tsx";
import { GapNotice } from "./gap-notice.tsx";
import { isOnPath } from "./graph-scene.ts";
import { Notice, Toolbar } from "./toolbar.tsx";
import { useAddress } from "./use-address.ts";

interface GraphToolbarProps {
  exploration: Exploration;
  columns: string[];
  children: ReactNode;
}

export function GraphToolbar({ exploration, columns, children }: GraphToolbarProps) {
  const { root, cards, links, traced, truncated, unusedCount, everything } = exploration;
  const { params, change } = useAddress();
  const hidesUnused = params.get("hideUnused") === "true";
  const main = cards.find(({ id }) => id === root);
  const tablesOnPath = cards.filter(isOnPath).length;
  return (
    <>
      <Toolbar>
        <ColumnPicker columns={columns} none="Follow a column…" />
        {traced && (
          <Button
            small
            className="max-w-full"
            title="Stop following this column"
            onClick={() => change({ column: null, of: null })}
          >
            <span className="truncate font-mono text-accent">{traced.path}</span>
            <span className="font-normal text-muted">
              {links.some(({ onPath }) => onPath)
                ? `in ${countOf(tablesOnPath, "table")}`
                : "has no known lineage"}
            </span>
            <X aria-label="Stop following" />
          </Button>
        )}
        <Button small onClick={() => change({ everything: !everything, open: null, node: null, edge: null })}>
          {everything ? "Show only neighbours" : "Show everything"}
        </Button>
        {children}
        {everything && <span className="text-muted text-xs">{countOf(cards.length, "table")}</span>}
        {main?.profile?.usage && main.down.total > 0 && (
          <label
            title="Branches downstream that nobody has read in 30 days"
            className="ml-auto flex items-center gap-2 text-[13px]"
          >
            <input
              type="checkbox"
              checked={hidesUnused}
              onChange={() => change({ hideUnused: !hidesUnused })}
            />
            Hide unused branches
            {hidesUnused && <span className="text-muted">({formatNumber(unusedCount)} hidden)</span>}
          </label>
        )}
      </Toolbar>
      <GapNotice gaps={exploration.gaps} />
      {params.get("column") && !traced && <Notice>That column does not exist any more.</Notice>}
      {truncated && (
        <Notice>The graph is full at {formatNumber(cards.length)} tables. The list has them all.</Notice>
      )}
      {traced?.truncated && (
        <Notice>Only the nearest part of this column's path is drawn. The list has all of it.</Notice>
      )}
    </>
  );
}
