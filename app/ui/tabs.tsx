import { NavLink } from "@remix-run/react";
import clsx from "clsx";
import type { ReactNode } from "react";

export interface Tab {
  to: string;
  label: ReactNode;
}

/** Tabs are links to child routes, so each has an address and works before JavaScript loads. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav aria-label={label} className="flex gap-1 overflow-x-auto shadow-[inset_0_-1px_0_var(--color-line)]">
      {tabs.map(({ to, label }) => (
        <NavLink
          key={to}
          to={to}
          end
          preventScrollReset
          prefetch="intent"
          className={({ isActive }) =>
            clsx(
              "whitespace-nowrap border-b-2 px-3 py-2 font-medium -outline-offset-2",
              isActive ? "border-accent" : "border-transparent text-muted hover:text-ink",
            )
          }
        >
          {label}
        </NavLink>
      ))}
    </nav>
  );
}
