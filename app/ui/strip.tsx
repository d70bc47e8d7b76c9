import { useLocation } from "@remix-run/react";
import clsx from "clsx";
import { type ReactNode, useEffect, useRef } from "react";

interface StripProps {
  label: string;
  className: string;
  children: ReactNode;
}

/** A row of links that scrolls sideways where it does not fit, and keeps the current one in sight. */
export function Strip({ label, className, children }: StripProps) {
  const strip = useRef<HTMLElement>(null);
  const { key } = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the current link changes with the address
  useEffect(() => {
    const current = strip.current?.querySelector<HTMLElement>("[aria-current]");
    if (!strip.current || !current) return;
    strip.current.scrollLeft = current.offsetLeft - (strip.current.clientWidth - current.offsetWidth) / 2;
  }, [key]);
  return (
    <nav ref={strip} aria-label={label} className={clsx("relative flex overflow-x-auto", className)}>
      {children}
    </nav>
  );
}
