import { Link } from "@remix-run/react";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { withParams } from "#app/paths.ts";
import { ButtonLink } from "#app/ui/button.tsx";
import { formatEdge } from "#catalog/model/explorer-state.ts";
import type { Edge } from "#catalog/model/graph.ts";
import { useAddress } from "./use-address.ts";

interface EdgeLink {
  edge: Edge;
  way: "from" | "to";
  /** What is at the edge's other end. */
  name: string | undefined;
  text: string;
}

/** A card's lines, in its panel. Each link does what a click on the line does. */
export function EdgeLinks({ label, links }: { label: string; links: EdgeLink[] }) {
  const { params } = useAddress();
  if (links.length === 0) return null;
  return (
    <ul aria-label={label} className="border-t pt-2 text-xs leading-6">
      {links.map(({ edge, way, name, text }) => (
        <li key={formatEdge(edge)} className="flex justify-between gap-3">
          <span className="truncate">
            <span className="text-muted">{way} </span>
            <span className="font-mono">{name}</span>
          </span>
          <Link
            replace
            preventScrollReset
            className="link shrink-0"
            to={withParams(params, { edge: formatEdge(edge), node: null })}
          >
            {text}
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function Panel({
  label,
  heading,
  children,
}: {
  label: string;
  heading: ReactNode;
  children: ReactNode;
}) {
  const { params } = useAddress();
  return (
    <aside aria-label={label} className="space-y-3 rounded-lg border bg-surface p-4">
      <header className="flex items-start justify-between gap-2">
        <div className="min-w-0">{heading}</div>
        <ButtonLink
          small
          replace
          preventScrollReset
          variant="quiet"
          aria-label="Close"
          className="-mt-1 -mr-2"
          to={withParams(params, { node: null, edge: null })}
        >
          <X aria-hidden />
        </ButtonLink>
      </header>
      {children}
    </aside>
  );
}
