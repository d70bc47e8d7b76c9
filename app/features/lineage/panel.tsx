import { X } from "lucide-react";
import type { ReactNode } from "react";
import { withParams } from "#app/paths.ts";
import { ButtonLink } from "#app/ui/button.tsx";
import { useAddress } from "./use-address.ts";

/** The particulars of the selected card or edge. */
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
