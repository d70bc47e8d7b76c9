import { Link } from "@remix-run/react";
import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { assetPath, columnPath } from "#app/paths.ts";
import { Badge } from "#app/ui/index.ts";
import type { Term } from "#catalog/glossary";
import type { GlossaryAnswer } from "#catalog/presenters";
import { KindIcon } from "../asset/kinds.tsx";
import { OwnerLink } from "../curation/owners.tsx";

/** Whom to ask about a term, and where its official figures are. */
export function TermFacts({ term }: { term: GlossaryAnswer }) {
  const { owner, links, dashboard } = term;
  return (
    <dl className="flex flex-wrap gap-x-8 gap-y-3 text-[13px]">
      <Fact label="Owner">
        {owner ? <OwnerLink owner={owner} /> : <span className="text-muted">None yet</span>}
      </Fact>
      {links.length > 0 && (
        <Fact
          label={
            links.every(({ column }) => column)
              ? `Official column${links.length > 1 ? "s" : ""}`
              : "Official data"
          }
        >
          <OfficialLinks links={links} />
        </Fact>
      )}
      {"metric" in term && term.metric.formula && (
        <Fact label="Worked out as">
          <code className="font-mono">{term.metric.formula}</code>
        </Fact>
      )}
      {dashboard && (
        <Fact label="Official dashboard">
          <a href={dashboard.url} rel="noreferrer" className="link inline-flex gap-1.5">
            <ChartColumn aria-hidden className="mt-0.5 size-3.5 shrink-0" />
            {dashboard.title}
          </a>
        </Fact>
      )}
    </dl>
  );
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="min-w-0">
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="wrap-anywhere mt-0.5">{children}</dd>
    </div>
  );
}

export function OfficialLinks({ links }: Pick<Term, "links">) {
  return (
    <ul className="space-y-1">
      {links.map(({ name, asset, column, gone, deprecation }) => (
        <li key={name} className="flex flex-wrap items-center gap-x-2">
          <Link
            to={column && !gone ? columnPath(asset.name, column) : assetPath(asset.name)}
            title={name}
            prefetch="intent"
            className="inline-flex max-w-full gap-1.5 font-mono text-[13px] hover:text-accent"
          >
            <KindIcon kind={asset.kind} className="mt-0.5 size-3.5 text-muted" />
            <span className="wrap-anywhere min-w-0">
              {asset.kind !== "dataset" && <Qualifier name={asset.dataset} />}
              {column && <Qualifier name={asset.shortName} />}
              <span className="font-medium">{column ?? asset.shortName}</span>
            </span>
          </Link>
          {gone && <Badge tone="warn">No longer exists</Badge>}
          {!gone && deprecation && <Badge tone="warn">Deprecated</Badge>}
        </li>
      ))}
    </ul>
  );
}

function Qualifier({ name }: { name: string }) {
  return (
    <span className="text-muted">
      {name}.<wbr />
    </span>
  );
}
