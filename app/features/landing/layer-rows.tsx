import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import { assetPath, withParams } from "#app/paths.ts";
import { Card } from "#app/ui/layout.tsx";
import type { readOverview } from "#catalog/inventory";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { LayerDot } from "../asset/badges.tsx";

export function LayerRows({ layers }: Pick<SerializeFrom<ReturnType<typeof readOverview>>, "layers">) {
  if (layers.length === 0) return null;
  const hasLayers = layers.some(({ name }) => name);
  return (
    <Card flush title={hasLayers ? "Datasets by layer" : "Largest datasets"}>
      <ul className="divide-y">
        {layers.map(({ name, description, datasets, datasetCount }) => (
          <li key={name} className="flex gap-x-4 gap-y-2 px-4 py-3 max-sm:flex-col">
            {hasLayers && (
              <div className="shrink-0 sm:w-56">
                <h3 className="flex items-center gap-2 font-medium text-[13px] capitalize">
                  <LayerDot layer={name} /> {name ?? "Other"}
                </h3>
                <p className="pl-4 text-muted text-xs">{description}</p>
              </div>
            )}
            <div className="flex min-w-0 flex-wrap content-center items-center gap-1.5 text-xs">
              {datasets.map(({ id, name, dataset, assetCount }) => (
                <Link
                  key={id}
                  to={assetPath(name)}
                  title={`${name}: ${countOf(assetCount, "asset")}`}
                  className="flex max-w-full gap-2 rounded-md border px-2 py-1 hover:border-accent"
                >
                  <span className="truncate font-mono">{dataset}</span>
                  <span className="text-muted tabular-nums">{formatNumber(assetCount)}</span>
                </Link>
              ))}
              {datasetCount > datasets.length && (
                <Link to={`/browse${withParams("", { layer: name })}`} className="link px-1">
                  {formatNumber(datasetCount - datasets.length)} more
                </Link>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
