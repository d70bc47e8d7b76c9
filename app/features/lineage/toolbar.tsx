import type { ReactNode } from "react";
import { withParams } from "#app/paths.ts";
import { Choice } from "#app/ui/choice.tsx";
import { useAddress } from "./use-address.ts";

/** The addresses of a page's two views. A list follows only the asset's own columns. */
export function useViews() {
  const { params } = useAddress();
  const shared = { edge: null, node: null, page: null, full: null };
  return {
    graph: withParams(params, { ...shared, view: null }),
    list: withParams(params, {
      ...shared,
      view: "list",
      ...(params.has("of") && { of: null, column: null }),
    }),
    isList: params.get("view") === "list",
  };
}

export function Toolbar({ children }: { children: ReactNode }) {
  const { graph, list, isList } = useViews();
  const options = [
    { label: "Graph", to: graph, isCurrent: !isList },
    { label: "List", to: list, isCurrent: isList },
  ];
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-2">
      <Choice label="View" options={options} />
      {children}
    </div>
  );
}

/** States that something was left out, and where the rest is. */
export function Notice({ children }: { children: ReactNode }) {
  return (
    <div role="status" className="wrap-anywhere bg-warn-soft px-4 py-1.5 text-warn text-xs">
      {children}
    </div>
  );
}
