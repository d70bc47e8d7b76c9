import { useHref } from "@remix-run/react";
import { useShell } from "./shell-data.ts";

export function Logo({ className }: { className: string }) {
  const src = useHref(useShell().platform.hasLogo ? "/logo" : "/sun.svg");
  return <img src={src} alt="" className={className} />;
}
