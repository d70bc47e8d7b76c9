import { Link, useSearchParams } from "@remix-run/react";
import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { Key, ReactNode } from "react";
import { withParams } from "../paths.ts";

export interface TableColumn<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** Right-aligned with even digits, and sorted largest first. */
  numeric?: boolean;
  /** Left out on a narrow screen. */
  wideOnly?: boolean;
  /** The `sort` value in the URL that orders by this column. */
  sort?: string;
  className?: string;
}

interface TableProps<Row> {
  label: string;
  columns: TableColumn<Row>[];
  rows: Row[];
  rowKey(row: Row): Key;
  order?: { sort: string; descending: boolean };
}

const cellClass = <Row,>({ numeric, wideOnly, className }: TableColumn<Row>) =>
  clsx(
    "px-3 py-2 first:pl-4 last:pr-4",
    numeric ? "whitespace-nowrap text-right tabular-nums" : "text-left",
    wideOnly && "max-md:hidden",
    className,
  );

export function Table<Row>({ label, columns, rows, rowKey, order }: TableProps<Row>) {
  return (
    // Headers can stick to the page only where the table does not scroll sideways.
    <div className="relative max-lg:overflow-x-auto">
      <table aria-label={label} className="w-full text-[13px]">
        <thead className="bg-surface text-muted text-xs shadow-[0_1px_0_var(--color-line)] lg:sticky lg:top-13 lg:z-10">
          <tr>
            {columns.map((column) => (
              <HeaderCell key={column.header} column={column} order={order} />
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map((row) => (
            <tr
              key={rowKey(row)}
              className="group/row align-top focus-within:bg-sunken/60 hover:bg-sunken/60"
            >
              {columns.map((column) => (
                <td key={column.header} className={cellClass(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function HeaderCell<Row>({ column, order }: { column: TableColumn<Row>; order: TableProps<Row>["order"] }) {
  const [params] = useSearchParams();
  const { header, sort, numeric } = column;
  const current = order?.sort === sort ? order : undefined;
  const Arrow = current?.descending ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      aria-sort={current && (current.descending ? "descending" : "ascending")}
      className={clsx(cellClass(column), "whitespace-nowrap font-medium font-sans!")}
    >
      {sort ? (
        <Link
          preventScrollReset
          to={withParams(params, { sort, descending: current ? !current.descending : numeric, page: null })}
          className={clsx("inline-flex items-center gap-1 hover:text-ink", current && "text-ink")}
        >
          {header}
          {current && <Arrow aria-hidden className="size-3" />}
        </Link>
      ) : (
        header
      )}
    </th>
  );
}
