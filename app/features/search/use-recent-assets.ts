import { useMatch } from "@remix-run/react";
import { useEffect, useState } from "react";
import { assetPath } from "#app/paths.ts";
import type { Destination } from "./search-combobox.tsx";

const MOST_RECENT = 5;

/** The assets opened since the portal was loaded. They are not stored, so the next person to sign in sees none. */
export function useRecentAssets(): Destination[] {
  const opened = useMatch("/assets/:name/*")?.params.name;
  const [names, setNames] = useState<string[]>([]);
  useEffect(() => {
    if (opened) setNames((earlier) => [...new Set([opened, ...earlier])].slice(0, MOST_RECENT + 1));
  }, [opened]);
  return names.filter((name) => name !== opened).map((name) => ({ to: assetPath(name), label: name }));
}
