import { useHref, useRevalidator } from "@remix-run/react";
import { useEffect } from "react";
import { request } from "#app/use-api.ts";

const INTERVAL_MS = 1_000;

/** Reloads the page's data every second for as long as something is under way. */
export function usePolling(isUnderWay: boolean): void {
  const { revalidate, state } = useRevalidator();
  const probe = useHref("/api/v1/me");
  useEffect(() => {
    if (!isUnderWay || state !== "idle") return;
    // A reload that failed would replace the page, and whatever is being typed on it.
    const timer = setInterval(async () => (await request(probe, "GET")).ok && revalidate(), INTERVAL_MS);
    return () => clearInterval(timer);
  }, [isUnderWay, state, revalidate, probe]);
}
