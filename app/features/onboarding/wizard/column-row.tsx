import clsx from "clsx";
import { useId } from "react";
import { Badge } from "#app/ui/index.ts";
import { type MappedColumn, typeBeforeCast } from "#catalog/model/onboarding/mapping.ts";
import { REFORMAT_NAMES, REFORMATS } from "#catalog/model/onboarding/reformats.ts";
import { CASTS, type WarehouseType } from "#catalog/model/onboarding/warehouse-types.ts";
import type { Row } from "./state.ts";

export const ROW_GRID =
  "grid gap-x-3 gap-y-1.5 px-4 py-2 max-md:grid-cols-2 md:grid-cols-[minmax(0,4fr)_minmax(0,3fr)_minmax(0,3fr)_9rem]";

const CONTROL = "field w-full min-w-0 text-[13px] disabled:opacity-40";

interface Props {
  row: Row;
  fault: string | undefined;
  onChange(row: Row): void;
}

export function ColumnRow({ row, fault, onChange }: Props) {
  const { field, column, isTaken } = row;
  const faultId = useId();
  const set = (part: Partial<MappedColumn>) => onChange({ ...row, column: { ...column, ...part } });
  // A reformat chosen for the field's earlier type stays in the list, with its error beside it.
  const reformats = REFORMAT_NAMES.filter(
    (name) => name === column.reformat || REFORMATS[name].takes.includes(field.arrivesAs),
  );
  const types = new Set([...CASTS[typeBeforeCast(field, column)], column.type]);
  const example = column.reformat && REFORMATS[column.reformat].examplePattern;
  const control = (what: string) => ({ "aria-label": `${what} of ${field.path}`, disabled: !isTaken });

  function chooseReformat(name: string) {
    const reformat = REFORMAT_NAMES.find((known) => known === name);
    const pattern = reformat && REFORMATS[reformat].examplePattern;
    set({ reformat, pattern, type: typeBeforeCast(field, { reformat }) });
  }

  return (
    <li className={clsx(ROW_GRID, "items-start", fault && "bg-bad-soft/50")}>
      <label className="flex min-h-8 min-w-0 flex-wrap items-center gap-x-2 text-[13px] max-md:col-span-2">
        <input
          type="checkbox"
          aria-label={`Take ${field.path}`}
          checked={isTaken}
          onChange={({ target }) => onChange({ ...row, isTaken: target.checked })}
          className="size-4"
        />
        <span className={clsx("wrap-anywhere font-medium font-mono", !isTaken && "text-muted line-through")}>
          {field.path}
        </span>
        <span className="wrap-anywhere font-mono text-muted text-xs">{field.type}</span>
        {field.tags.map((tag) => (
          <Badge key={tag} tone="warn">
            {tag}
          </Badge>
        ))}
      </label>
      <input
        {...control("Name")}
        aria-invalid={fault !== undefined}
        aria-describedby={fault && faultId}
        spellCheck={false}
        value={column.name}
        onChange={({ target }) => set({ name: target.value.trim() })}
        className={clsx(CONTROL, "font-mono max-md:col-span-2")}
      />
      <div className="space-y-1.5">
        <select
          {...control("Reformat")}
          value={column.reformat ?? ""}
          onChange={({ target }) => chooseReformat(target.value)}
          className={CONTROL}
        >
          <option value="">As it is</option>
          {reformats.map((name) => (
            <option key={name} value={name}>
              {REFORMATS[name].title}
            </option>
          ))}
        </select>
        {example && (
          <input
            {...control("Pattern")}
            placeholder={example}
            maxLength={200}
            value={column.pattern ?? ""}
            onChange={({ target }) => set({ pattern: target.value })}
            className={clsx(CONTROL, "font-mono")}
          />
        )}
      </div>
      <select
        {...control("Type")}
        value={column.type}
        onChange={({ target }) => set({ type: target.value as WarehouseType })}
        className={clsx(CONTROL, "font-mono")}
      >
        {[...types].map((type) => (
          <option key={type}>{type}</option>
        ))}
      </select>
      {fault && (
        <p id={faultId} role="alert" className="col-span-full text-bad text-xs md:col-start-2">
          {fault}
        </p>
      )}
    </li>
  );
}
