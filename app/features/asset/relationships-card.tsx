import { Card } from "#app/ui/index.ts";
import type { Relationship, Relationships } from "#catalog/inventory";
import { countOf } from "#catalog/util/format.ts";
import { useAssetPage } from "./asset-data.ts";
import { AssetLink } from "./asset-link.tsx";

export function RelationshipsCard({ references, referencedBy, moreReferrers }: Relationships) {
  if (references.length + referencedBy.length === 0) return null;
  return (
    <Card title="Relationships" description="From foreign keys.">
      <div className="space-y-3 text-[13px]">
        <RelatedTables title="References" relationships={references} />
        <RelatedTables title="Referenced by" relationships={referencedBy} />
        {moreReferrers > 0 && <p className="text-muted">And by {countOf(moreReferrers, "more table")}.</p>}
      </div>
    </Card>
  );
}

function RelatedTables({ title, relationships }: { title: string; relationships: Relationship[] }) {
  const { dataset } = useAssetPage().asset;
  if (relationships.length === 0) return null;
  return (
    <section>
      <h3 className="mb-1 font-medium text-muted text-xs">{title}</h3>
      <ul className="space-y-1.5">
        {relationships.map(({ table, asset, columns }) => (
          <li key={JSON.stringify([table, columns])}>
            {asset ? (
              <AssetLink asset={asset} short={asset.dataset === dataset} />
            ) : (
              <p title="Not in the catalog" className="wrap-anywhere pl-5.5 font-mono">
                {table}
              </p>
            )}
            <p className="wrap-anywhere pl-5.5 font-mono text-muted text-xs">
              {columns.map(({ from, to }) => `${from} → ${to}`).join(", ")}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
