import { Link } from "@remix-run/react";
import { Archive, BadgeCheck, BadgeX, ChevronRight, ExternalLink, KeyRound } from "lucide-react";
import { useState } from "react";
import { assetPath, withParams } from "#app/paths.ts";
import { Badge, Button, buttonClass, CopyButton, ErrorLine } from "#app/ui/index.ts";
import { labelOf } from "#catalog/model/asset.ts";
import { BIGQUERY, routineIdOf } from "#catalog/model/names.ts";
import { upstreamTitleOf } from "#catalog/model/systems.ts";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import type { AssetDetail } from "#catalog/presenters";
import { DeprecationDialog } from "../curation/deprecation.tsx";
import { useEdit } from "../curation/use-edit.ts";
import { FollowButton } from "../notifications/following.tsx";
import { useIsSteward, useShell } from "../shell/shell-data.ts";
import { useAssetPage } from "./asset-data.ts";
import { LayerBadge, TrustBadges } from "./badges.tsx";
import { KINDS, KindIcon } from "./kinds.tsx";

function linkOf({ declared, dashboard }: Pick<AssetDetail, "declared" | "dashboard">) {
  if (!declared?.url)
    return dashboard?.url ? { url: dashboard.url, label: `Open at ${new URL(dashboard.url).host}` } : null;
  const { title, declares } = TOOLS[declared.tool];
  return { url: declared.url, label: declares.opensNodes ? `Open in ${title}` : `Open at ${declared.host}` };
}

function OpenInTool() {
  const { asset } = useAssetPage();
  const link = linkOf(asset);
  if (!link) return null;
  return (
    <a
      href={link.url}
      target="_blank"
      rel="noreferrer"
      className={buttonClass(asset.kind === "dashboard" ? { variant: "primary" } : {})}
    >
      <ExternalLink aria-hidden /> {link.label}
    </a>
  );
}

function TrustActions() {
  const { asset } = useAssetPage();
  const { edit, busy, error } = useEdit(asset);
  const [isDeprecating, setDeprecating] = useState(false);
  const canCertify = useIsSteward() && !asset.certifiedByLabel && (asset.certified || !asset.deprecation);
  if (!asset.canEdit) return null;
  return (
    <>
      <ErrorLine error={error} />
      {canCertify && (
        <Button variant="quiet" onClick={() => busy || edit({ certified: !asset.certified })}>
          {asset.certified ? <BadgeX aria-hidden /> : <BadgeCheck aria-hidden />}
          {asset.certified ? "Uncertify" : "Certify"}
        </Button>
      )}
      {(!asset.deprecation || asset.deprecation.from) && (
        <Button variant="quiet" onClick={() => setDeprecating(true)}>
          <Archive aria-hidden /> {asset.deprecation?.from === "label" ? "Name a replacement" : "Deprecate"}
        </Button>
      )}
      {isDeprecating && <DeprecationDialog onClose={() => setDeprecating(false)} />}
    </>
  );
}

export function AssetHeader() {
  const { asset } = useAssetPage();
  const system = upstreamTitleOf(asset.namespace);
  const crumbs = [
    { label: "Browse", to: "/browse" },
    { label: asset.project, to: `/browse${withParams("", { project: asset.project })}` },
    ...(asset.kind === "dataset" ? [] : [{ label: asset.dataset, to: assetPath(asset.datasetName) }]),
  ].filter(({ label }) => label);

  return (
    <header className="flex flex-wrap items-end justify-between gap-3">
      <div className="min-w-0">
        <nav
          aria-label="Breadcrumb"
          className="mb-1 flex flex-wrap items-center gap-1 text-[13px] text-muted"
        >
          {crumbs.map(({ label, to }) => (
            <span key={to} className="flex items-center gap-1">
              <Link to={to} className="wrap-anywhere hover:text-accent">
                {label}
              </Link>
              <ChevronRight aria-hidden className="size-3" />
            </span>
          ))}
        </nav>
        <div className="flex flex-wrap items-center gap-2">
          <span className="flex min-w-0 items-center gap-2">
            <KindIcon kind={asset.kind} className="size-5 text-accent" />
            <h1 className="wrap-anywhere font-mono font-semibold text-xl tracking-tight">{labelOf(asset)}</h1>
            <CopyButton iconOnly text={asset.name} label="Copy the full name" />
          </span>
          <Badge>{KINDS[asset.kind].label}</Badge>
          {system && <Badge title={asset.namespace}>{system}</Badge>}
          <LayerBadge layer={asset.layer} />
          <TrustBadges asset={asset} />
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <TrustActions />
        <FollowButton name={asset.name} state={asset.follow} />
        <RequestAccess />
        <OpenInTool />
        <ConsoleLink />
      </div>
    </header>
  );
}

function RequestAccess() {
  const { asset } = useAssetPage();
  const { requestAccess } = useShell().platform;
  if (!requestAccess || asset.status === "missing" || asset.kind === "dashboard") return null;
  return (
    <a href={requestAccess.replaceAll("{name}", encodeURIComponent(asset.name))} className={buttonClass({})}>
      <KeyRound aria-hidden /> Request access
    </a>
  );
}

function ConsoleLink() {
  const { asset } = useAssetPage();
  const { isDemo } = useShell();
  if (isDemo || asset.namespace !== BIGQUERY || asset.status === "missing") return null;
  const page = asset.kind === "dataset" || asset.kind === "routine" ? asset.kind : "table";
  const query = withParams("", {
    p: asset.project,
    d: asset.dataset,
    t: page === "table" ? (asset.shards?.newest.table ?? asset.shortName) : undefined,
    r: page === "routine" ? routineIdOf(asset.shortName) : undefined,
    page,
  });
  return (
    <a
      href={`https://console.cloud.google.com/bigquery${query}`}
      target="_blank"
      rel="noreferrer"
      className={buttonClass({})}
    >
      <ExternalLink aria-hidden /> Open in BigQuery
    </a>
  );
}
