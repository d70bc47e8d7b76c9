import { Link } from "@remix-run/react";
import clsx from "clsx";
import type { ReactNode } from "react";
import { formatNumber } from "#catalog/util/format.ts";

interface SideLinkProps {
  to: string;
  isCurrent?: boolean;
  count?: number;
  children: ReactNode;
}

export function SideLink({ to, isCurrent, count, children }: SideLinkProps) {
  return (
    <Link
      to={to}
      aria-current={isCurrent ? "page" : undefined}
      className={clsx(
        "flex items-center gap-2 rounded-md px-2 py-1.5",
        isCurrent ? "bg-accent-soft font-medium text-accent" : "hover:bg-sunken",
      )}
    >
      {children}
      {count !== undefined && (
        <span className="ml-auto text-muted text-xs tabular-nums">{formatNumber(count)}</span>
      )}
    </Link>
  );
}
