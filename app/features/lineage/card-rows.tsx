import clsx from "clsx";
import type { Card, Exploration, Row } from "#catalog/presenters";
import { formatNumber } from "#catalog/util/format.ts";
import { BOX_WIDTH } from "./canvas/scene.ts";
import { HEIGHTS, offersMore } from "./graph-scene.ts";
import { FittedName } from "./shorten.tsx";
import type { Explorer } from "./use-explorer.ts";

export interface HoverProps {
  /** Whether a row is linked to the one under the pointer. */
  isLit(path: string): boolean;
  onPoint(path: string | null): void;
}

interface CardRowsProps extends HoverProps {
  card: Card;
  traced: Exploration["traced"];
  explorer: Explorer;
}

export function CardRows({ card, traced, explorer, isLit, onPoint }: CardRowsProps) {
  const { id, rows } = card;
  return (
    <>
      {rows.map((row, index) => {
        const isTraced = traced?.node === id && traced.path === row.path;
        return (
          <button
            key={row.path}
            type="button"
            title={row.path}
            aria-pressed={isTraced}
            data-on-path={row.onPath || undefined}
            style={{ height: HEIGHTS.row }}
            className={clsx(
              "flex w-full items-center justify-between gap-2 pr-3 pl-4 font-mono text-xs -outline-offset-2",
              isTraced
                ? "bg-accent font-semibold text-on-accent"
                : row.onPath
                  ? "bg-accent-soft text-accent"
                  : isLit(row.path) && "bg-sunken text-accent",
            )}
            onClick={() => explorer.trace(id, isTraced ? null : row.path)}
            onPointerEnter={() => onPoint(row.path)}
            onPointerLeave={() => onPoint(null)}
            onFocus={() => onPoint(row.path)}
            onBlur={() => onPoint(null)}
          >
            <RowName row={row} earlier={rows.slice(0, index)} />
            <span className={clsx("max-w-16 shrink-0 truncate text-[10px]", !row.onPath && "text-muted")}>
              {typeOf(row)}
            </span>
          </button>
        );
      })}
      {offersMore(card, explorer.withColumns) && (
        <button
          type="button"
          style={{ height: HEIGHTS.row }}
          className="block w-full px-4 text-left text-accent text-xs -outline-offset-2 hover:bg-sunken"
          onClick={() => explorer.showColumns(id)}
        >
          {formatNumber(card.columnCount - rows.length)} more
        </button>
      )}
    </>
  );
}

const typeOf = ({ type }: Row) => type.replace(/\(.*\)/, "").toLowerCase();

/** A field is indented under its struct where that is shown, and otherwise has its whole path. */
function RowName({ row, earlier }: { row: Row; earlier: Row[] }) {
  const { path } = row;
  const structs = earlier.filter((it) => path.startsWith(`${it.path}.`));
  const shown = structs.at(-1);
  const indent = structs.length * 10;
  // Less the row's padding, and its type at 6 pixels a character.
  const room = Math.max(60, BOX_WIDTH - 36 - indent - Math.min(64, typeOf(row).length * 6));
  return (
    <span className="truncate" style={{ paddingLeft: indent }}>
      {shown && <span className="sr-only">{shown.path}.</span>}
      <FittedName name={shown ? path.slice(shown.path.length + 1) : path} room={room} size={12} />
    </span>
  );
}
