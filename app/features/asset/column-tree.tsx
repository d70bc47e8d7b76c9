import type { SerializeFrom } from "@remix-run/node";
import { Link, useSearchParams } from "@remix-run/react";
import clsx from "clsx";
import { Columns3, KeyRound, Lock } from "lucide-react";
import { assetPath, columnPath, withParams } from "#app/paths.ts";
import { Badge, ButtonLink, Card, EmptyState, FilterBox, Pagination, RowIcon, Table } from "#app/ui/index.ts";
import type { Relationship } from "#catalog/inventory";
import { spellType } from "#catalog/model/column-types.ts";
import { systemOf } from "#catalog/model/systems.ts";
import type { AnnotatedColumn } from "#catalog/sensitivity";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import type { loadColumnTree } from "../curation/column-tree.server.ts";
import { Description } from "../curation/description.tsx";
import { TagLinks } from "../curation/tags.tsx";
import { DescriptionOrigin, SensitivityBadges } from "../sensitivity/column-notes.tsx";
import { useAssetPage } from "./asset-data.ts";

export function ColumnTree({
  items: columns,
  columnCount,
  matching,
  total,
  references,
}: SerializeFrom<ReturnType<typeof loadColumnTree>> & { references: Relationship[] }) {
  const { asset } = useAssetPage();
  const [params] = useSearchParams();
  const [filter, chosen] = [params.get("filter"), params.get("column")];
  const showAll = (
    <ButtonLink small to={assetPath(asset.name)} preventScrollReset>
      Show all columns
    </ButtonLink>
  );
  return (
    <Card
      flush
      title={
        matching === columnCount
          ? countOf(columnCount, "column")
          : `${formatNumber(matching)} of ${countOf(columnCount, "column")}`
      }
      actions={chosen ? showAll : columnCount > 0 && <FilterBox label="Filter columns" />}
    >
      {columns.length > 0 ? (
        <Table
          label="Columns"
          rows={columns}
          rowKey={({ path }) => path}
          columns={[
            {
              header: "Name",
              cell: (column) => <ColumnName column={column} references={references} />,
              className: "w-2/5 md:w-1/3",
            },
            { header: "Type", cell: (column) => <ColumnType column={column} />, wideOnly: true },
            {
              header: "Description",
              cell: (column) => (
                <>
                  <Description
                    inList
                    asset={asset}
                    column={column}
                    text={column.description}
                    rendered={column.rendered}
                    override={column.override}
                  />
                  <DescriptionOrigin column={column} />
                  {column.expression && (
                    <Link
                      to={`${assetPath(asset.name)}/lineage${withParams("", { column: column.path })}#formula`}
                      title="See how it is computed"
                      className="wrap-anywhere mt-0.5 line-clamp-2 font-mono text-muted text-xs hover:underline"
                    >
                      = {column.expression}
                    </Link>
                  )}
                </>
              ),
              className: "w-3/5",
            },
          ]}
        />
      ) : chosen ? (
        <EmptyState icon={Columns3} title={`There is no column ${chosen}`}>
          It may have been dropped or renamed. The History tab lists such changes.
        </EmptyState>
      ) : (
        <EmptyState icon={Columns3} title={filter ? "No column matches" : "No columns to show"}>
          {filter
            ? "The filter looks at names, types, descriptions and tags. Try fewer words."
            : "The source reported no schema for this asset."}
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}

interface ColumnNameProps {
  column: AnnotatedColumn & { isContinued: boolean };
  references: Relationship[];
}

function ColumnName({ column: { path, policyTags, ...column }, references }: ColumnNameProps) {
  const { name, facts, namespace } = useAssetPage().asset;
  const parts = systemOf(namespace).hasFlatColumns ? [path] : path.split(".");
  const target = references.find(({ columns }) => columns.some(({ from }) => from === path))?.asset;
  return (
    <div style={{ paddingLeft: `${Math.max(0, parts.length - 2)}rem` }} className="flex gap-1">
      {parts.length > 1 && <RowIcon name="corner-down-right" className="mt-0.5 size-3 text-muted" />}
      <div className="flex min-w-0 flex-wrap items-center gap-x-1.5 gap-y-1">
        <Link
          to={columnPath(name, path)}
          title={path}
          preventScrollReset
          className="wrap-anywhere font-medium font-mono hover:underline"
        >
          {parts.at(-1)}
        </Link>
        {column.isContinued && <span className="text-muted text-xs">continued</span>}
        {facts.primaryKey?.includes(path) && (
          <Badge tone="accent">
            <KeyRound aria-hidden /> Key
          </Badge>
        )}
        {target && (
          <Link to={assetPath(target.name)} title={`References ${target.name}`} className="flex max-w-full">
            <Badge tone="info">→ {target.shortName}</Badge>
          </Link>
        )}
        {facts.partitioning?.column === path && <Badge>Partition</Badge>}
        {facts.clustering?.includes(path) && <Badge>Cluster</Badge>}
        {Boolean(policyTags?.length) && (
          <Badge tone="warn" title="Reading this column needs a separate permission">
            <Lock aria-hidden /> Protected
          </Badge>
        )}
        <SensitivityBadges column={{ path, ...column }} />
        <TagLinks tags={column.tags} />
        <span className="w-full md:hidden">
          <ColumnType column={column} />
        </span>
      </div>
    </div>
  );
}

// MySQL's enum lists all its values.
const LONGEST_UNBROKEN_TYPE = 30;

function ColumnType({ column: { type, mode } }: { column: Pick<AnnotatedColumn, "type" | "mode"> }) {
  return (
    <span
      className={clsx(
        "font-mono text-muted text-xs",
        type.length > LONGEST_UNBROKEN_TYPE ? "wrap-anywhere block md:w-56" : "whitespace-nowrap",
      )}
    >
      {spellType({ type, mode })}
      {mode === "required" && <span className="font-sans"> · required</span>}
    </span>
  );
}
