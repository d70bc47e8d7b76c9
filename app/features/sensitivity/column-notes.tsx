// What the column tree shows of inheritance and sensitivity.

import { Link } from "@remix-run/react";
import { CornerLeftUp, Lock, ScanEye, ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { columnPath, withParams } from "#app/paths.ts";
import { Badge, RowIcon } from "#app/ui/index.ts";
import type { AnnotatedColumn, Origin } from "#catalog/sensitivity";
import { FromTool } from "../declared/origin.tsx";

const pathOf = ({ asset, column }: Origin) => columnPath(asset, column);

const nameOf = (origin: Origin | null) => (origin ? `${origin.asset}.${origin.column}` : "a column upstream");

export function OriginLink({ origin }: { origin: Origin }) {
  return (
    <Link
      to={pathOf(origin)}
      title={nameOf(origin)}
      className="wrap-anywhere font-mono underline decoration-line-strong underline-offset-2 hover:text-accent"
    >
      {origin.shortName}.<wbr />
      {origin.column}
    </Link>
  );
}

export function DescriptionOrigin({ column }: { column: AnnotatedColumn }) {
  const { inheritedFrom, disagreeing, describedIn, override } = column;
  if (describedIn && !override) return <FromTool tool={describedIn} />;
  const [first, second] = disagreeing ?? [];
  const note = inheritedFrom ? (
    <>
      From <OriginLink origin={inheritedFrom} />
    </>
  ) : (
    first &&
    second && (
      <>
        <OriginLink origin={first} /> and <OriginLink origin={second} /> describe it differently
      </>
    )
  );
  if (!note) return null;
  return (
    <p className="mt-0.5 flex gap-1 text-muted text-xs">
      <RowIcon name="corner-left-up" className="mt-0.5 size-3" />
      <span className="min-w-0">{note}</span>
    </p>
  );
}

export function SensitivityBadges({ column }: { column: AnnotatedColumn }) {
  const { path, inheritedTags = [], protectedBy, exposedFrom, looksPersonal } = column;
  return (
    <>
      {protectedBy && (
        <LeadingTo origin={protectedBy.from}>
          <Badge tone="warn" title={`The policy tag of ${nameOf(protectedBy.from)} applies to this view too`}>
            <Lock aria-hidden /> Protected
          </Badge>
        </LeadingTo>
      )}
      {exposedFrom && (
        <LeadingTo origin={exposedFrom.from}>
          <Badge tone="bad" title={`Holds the values of ${nameOf(exposedFrom.from)} without its policy tag`}>
            <ShieldAlert aria-hidden /> Unprotected copy
          </Badge>
        </LeadingTo>
      )}
      {inheritedTags.map(({ tag, from }) => (
        <LeadingTo key={tag} origin={from}>
          <Badge title={`Inherited from ${nameOf(from)}`}>
            <CornerLeftUp aria-hidden /> {tag}
          </Badge>
        </LeadingTo>
      ))}
      {looksPersonal && (
        <Link
          to={`/sensitivity${withParams("", { kind: "personal", filter: `.${path}` })}`}
          className="flex max-w-full"
        >
          <Badge tone="info" title={`${looksPersonal}. Review the suggestion`}>
            <ScanEye aria-hidden /> Personal data?
          </Badge>
        </Link>
      )}
    </>
  );
}

function LeadingTo({ origin, children }: { origin: Origin | null; children: ReactNode }) {
  if (!origin) return children;
  return (
    <Link to={pathOf(origin)} className="flex max-w-full">
      {children}
    </Link>
  );
}
