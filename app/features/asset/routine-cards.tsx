import { Link } from "@remix-run/react";
import { assetPath } from "#app/paths.ts";
import { Card } from "#app/ui/layout.tsx";
import type { Routine } from "#catalog/model/facts.ts";
import type { RoutineNeighbours } from "#catalog/presenters";
import { formatNumber } from "#catalog/util/format.ts";
import { useAssetPage } from "./asset-data.ts";
import { AssetLink } from "./asset-link.tsx";
import { SqlCard } from "./code-cards.tsx";

export function RoutineBodyCard({ body, language }: Routine) {
  if (body) {
    const isSql = language === "SQL";
    return (
      <SqlCard
        title={isSql ? "Definition" : `Definition (${language})`}
        sql={body}
        copyLabel={isSql ? "Copy SQL" : "Copy code"}
      />
    );
  }
  return (
    <Card title="Definition">
      <p className="text-[13px] text-muted">
        {language === "remote"
          ? "A service outside the warehouse answers it."
          : "Its source did not give its body."}{" "}
        Its result is taken to come from all its arguments.
      </p>
    </Card>
  );
}

export function RoutineNeighbourCards({ callers, uses, writes }: RoutineNeighbours) {
  return (
    <>
      <Neighbours title="Called by" {...callers} />
      {uses.total > 0 && <Neighbours title="Reads and calls" {...uses} />}
      {writes.total > 0 && <Neighbours title="Writes" {...writes} />}
    </>
  );
}

function Neighbours({ title, total, items }: RoutineNeighbours["callers"] & { title: string }) {
  const { name } = useAssetPage().asset;
  return (
    <Card title={title}>
      {total === 0 && (
        <p className="text-[13px] text-muted">
          No view, routine or table that you can see is known to be made with it. Queries that call it are
          under Usage.
        </p>
      )}
      <ul className="space-y-1.5">
        {items.map(({ kind, ...node }) => (
          <li key={node.id}>
            {kind ? (
              <AssetLink asset={{ ...node, kind }} />
            ) : (
              <span title="Not in the catalog" className="wrap-anywhere font-mono text-[13px] text-muted">
                {node.name}
              </span>
            )}
          </li>
        ))}
      </ul>
      {total > items.length && (
        <Link to={`${assetPath(name, "lineage")}?view=list`} className="link mt-2 block text-[13px]">
          {formatNumber(total - items.length)} more in its lineage
        </Link>
      )}
    </Card>
  );
}
