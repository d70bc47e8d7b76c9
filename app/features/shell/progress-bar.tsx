import { useNavigation } from "@remix-run/react";
import clsx from "clsx";

/** Starts after a short delay, so that quick pages do not flash it. */
export function ProgressBar() {
  const isLoading = useNavigation().state !== "idle";
  return (
    <div
      aria-hidden
      className={clsx(
        "fixed top-0 left-0 z-50 h-0.5 bg-sun",
        isLoading ? "w-11/12 transition-[width] delay-150 duration-[3s] ease-out" : "w-0",
      )}
    />
  );
}
