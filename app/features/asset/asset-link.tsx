import { Link } from "@remix-run/react";
import { assetPath } from "#app/paths.ts";
import { type Asset, dashboardTitle, labelOf } from "#catalog/model/asset.ts";
import { KindIcon } from "./kinds.tsx";

interface AssetLinkProps {
  asset: Pick<Asset, "name" | "kind" | "dataset" | "shortName"> & { title?: string | null };
  /** Leave out the dataset, where the page has already named it. */
  short?: boolean;
  tab?: string;
}

export function AssetLink({ asset, short, tab }: AssetLinkProps) {
  return (
    <Link
      to={assetPath(asset.name, tab)}
      title={asset.name}
      prefetch="intent"
      className="inline-flex max-w-full gap-2 font-mono text-[13px] hover:text-accent"
    >
      <KindIcon kind={asset.kind} className="mt-0.5 size-3.5 text-muted" />
      <span className="wrap-anywhere min-w-0">
        {!short && !dashboardTitle(asset) && asset.kind !== "dataset" && (
          <span className="text-muted">
            {asset.dataset}.<wbr />
          </span>
        )}
        <span className="font-medium">{labelOf(asset)}</span>
      </span>
    </Link>
  );
}

/** For a table that is known only by its full name, near one whose project it is likely to share. */
export function ShortLink({ name }: { name: string }) {
  return (
    <Link
      to={assetPath(name)}
      title={name}
      className="wrap-anywhere font-mono text-xs hover:text-accent hover:underline"
    >
      {name.split(".").slice(-2).join(".")}
    </Link>
  );
}
