import { LayerDot } from "../asset/badges.tsx";
import { useShell } from "../shell/shell-data.ts";

/** The colours of the layers that are drawn, in the order that data flows. */
export function LayerLegend({ drawn }: { drawn: { layer: string | null }[] }) {
  const layers = useShell().layers.filter((name) => drawn.some(({ layer }) => layer === name));
  return layers.map((layer) => (
    <span key={layer} className="flex items-center gap-1.5">
      <LayerDot layer={layer} />
      {layer}
    </span>
  ));
}

export function WireLegend() {
  return (
    <>
      <span className="flex items-center gap-1.5 before:w-5 before:border-muted before:border-t-2">
        value unchanged
      </span>
      <span className="flex items-center gap-1.5 before:w-5 before:border-muted before:border-t-2 before:border-dashed">
        computed or picked
      </span>
    </>
  );
}

export function Hint({ children }: { children: string }) {
  return <span className="ml-auto max-md:hidden">{children} Drag to pan; pinch or Ctrl+scroll to zoom.</span>;
}
