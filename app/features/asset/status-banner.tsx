import { Link } from "@remix-run/react";
import { assetPath } from "#app/paths.ts";
import { Banner, Time } from "#app/ui/index.ts";
import { isUpstream } from "#catalog/model/systems.ts";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import { DAY } from "#catalog/util/time.ts";
import { DeprecationBanner } from "../curation/deprecation.tsx";
import { useAssetPage } from "./asset-data.ts";

const EXPIRY_WARNING_MS = 14 * DAY;

/** What a reader must know before anything else on the page. */
export function StatusBanner() {
  return (
    <>
      <DeprecationBanner />
      <WarehouseStatus />
      <UseInstead />
    </>
  );
}

function UseInstead() {
  const { useInstead, deprecation } = useAssetPage().asset;
  if (!useInstead || deprecation?.replacement) return null;
  return (
    <Banner
      tone="info"
      title={
        useInstead.reason === "view"
          ? "These rows have a better-known name"
          : "Another version is the one to use"
      }
    >
      Use{" "}
      <Link to={assetPath(useInstead.name)} className="link wrap-anywhere font-mono">
        {useInstead.name}
      </Link>
    </Banner>
  );
}

/** A banner for an asset that is not simply present in the warehouse. */
function WarehouseStatus() {
  const { asset } = useAssetPage();
  const since = <Time at={asset.statusSince} />;
  const { expiresAt } = asset.facts;
  switch (asset.status) {
    case "missing":
      return (
        <Banner
          tone="bad"
          title={`This is no longer in ${isUpstream(asset.namespace) ? "its source" : "the warehouse"}`}
        >
          A complete listing first lacked it {since}. The page shows what was last known.
        </Banner>
      );
    case "unreachable":
      return (
        <Banner tone="warn" title="The last crawl could not read this">
          It became unreachable {since} and may well still exist, but these facts could be out of date.{" "}
          <Link to="/crawls" className="link">
            See why
          </Link>
        </Banner>
      );
    case "declared":
      if (!asset.declared || asset.kind === "dashboard") return null;
      return (
        <Banner
          tone="info"
          title={`This is declared in ${TOOLS[asset.declared.tool].title}, and no crawl has seen it`}
        >
          Its columns and sizes are those that {TOOLS[asset.declared.tool].title} reports.
        </Banner>
      );
    case "out-of-scope":
      if (asset.dashboard?.mergedInto) {
        return (
          <Banner tone="info" title="This dashboard has moved">
            The job log shows it to be{" "}
            <Link to={assetPath(asset.dashboard.mergedInto)} className="link">
              {asset.dashboard.mergedInto}
            </Link>
            .
          </Banner>
        );
      }
      if (asset.dashboard) {
        return (
          <Banner tone="neutral" title="This dashboard is no longer seen">
            Its last query was <Time at={asset.dashboard.lastUsedAt} />. It has left lineage and search, and
            returns with its next query.
          </Banner>
        );
      }
      if (asset.isOnlyDeclared) {
        return (
          <Banner tone="neutral" title="This is no longer declared">
            It left its project {since}.
          </Banner>
        );
      }
      return (
        <Banner tone="neutral" title="This is no longer crawled">
          The configuration stopped covering it {since}. The page shows what was last known.
        </Banner>
      );
    default:
      if (!expiresAt || asset.kind === "family" || expiresAt - Date.now() > EXPIRY_WARNING_MS) return null;
      return (
        <Banner
          tone="warn"
          title={
            <>
              This expires <Time at={expiresAt} />
            </>
          }
        >
          The warehouse deletes it then, unless its expiration is changed.
        </Banner>
      );
  }
}
