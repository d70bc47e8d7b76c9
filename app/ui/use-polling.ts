import { useRevalidator } from "@remix-run/react";
import { useEffect } from "react";

const INTERVAL_MS = 1_000;

/** Reloads the page's data every second for as long as something is under way. */
export function usePolling(isUnderWay: boolean): void {
  const { revalidate, state } = useRevalidator();
  useEffect(() => {
    if (!isUnderWay || state !== "idle") return;
    const timer = setTimeout(revalidate, INTERVAL_MS);
    return () => clearTimeout(timer);
  }, [isUnderWay, state, revalidate]);
}
