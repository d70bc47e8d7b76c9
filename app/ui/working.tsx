import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

export function Working({ boxed, children }: { boxed?: boolean; children: ReactNode }) {
  return (
    <span
      role="status"
      className={clsx(
        "items-center gap-2",
        boxed ? "flex rounded-lg bg-sunken px-4 py-3 text-muted" : "inline-flex",
      )}
    >
      <LoaderCircle aria-hidden className="size-3.5 shrink-0 text-accent motion-safe:animate-spin" />
      {children}
    </span>
  );
}
