import { Link } from "@remix-run/react";
import clsx from "clsx";
import {
  lazy,
  type PointerEvent,
  type ReactNode,
  Suspense,
  useEffect,
  useState,
  useSyncExternalStore,
} from "react";
import { useAddress } from "../use-address.ts";
import type { CanvasProps } from "./canvas.tsx";
import { isCrowded } from "./scene.ts";

const Canvas = lazy(() => import("./canvas.tsx"));

const never = () => () => {};

interface StageProps extends CanvasProps {
  toolbar: ReactNode;
  legend: ReactNode;
  /** Shown over the graph, so that opening it moves nothing. */
  panel: ReactNode;
  /** Where the same facts are as a list. */
  listAddress: string;
}

/** The frame around a graph. The graph's own code loads only once this is in a browser. */
export function Stage({ toolbar, legend, panel, listAddress, ...canvas }: StageProps) {
  const inBrowser = useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
  const { params, change } = useAddress();
  const fillsWindow = params.has("full");

  useEffect(() => {
    function stepBack({ key }: KeyboardEvent) {
      if (key !== "Escape") return;
      if (panel) canvas.onPick();
      else if (fillsWindow) change({ full: null }, { replace: true });
    }
    addEventListener("keydown", stepBack);
    return () => removeEventListener("keydown", stepBack);
  });

  // The panel opens on the side opposite to what was selected.
  const [panelIsLeft, setPanelIsLeft] = useState(false);
  const notePlace = ({ clientX }: PointerEvent) => setPanelIsLeft(clientX > innerWidth / 2);

  const waiting = (
    <p className="absolute inset-0 content-center text-center text-muted">
      Drawing the graph. It is also there{" "}
      <Link preventScrollReset to={listAddress} className="link">
        as a list
      </Link>
      .
    </p>
  );
  return (
    <div
      className={clsx(
        "flex flex-col overflow-clip bg-surface",
        fillsWindow ? "fixed inset-0 z-30 m-0" : "h-[max(30rem,100dvh-14.5rem)] rounded-lg border",
      )}
    >
      <div className="border-b">{toolbar}</div>
      <div className="relative min-h-0 flex-1 bg-[radial-gradient(var(--color-line)_1px,transparent_1px)] bg-page bg-size-[18px_18px]">
        {inBrowser ? (
          <Suspense fallback={waiting}>
            <div onPointerDownCapture={notePlace}>
              {/* Cytoscape takes its way of drawing only at the start. */}
              <Canvas key={String(isCrowded(canvas.scene))} {...canvas} />
            </div>
          </Suspense>
        ) : (
          waiting
        )}
        {panel && (
          <div
            className={clsx(
              "pointer-events-none absolute inset-3 flex items-end *:pointer-events-auto *:max-h-[70%] *:w-full *:overflow-y-auto *:shadow-lg sm:items-start sm:*:max-h-full sm:*:w-96",
              panelIsLeft ? "top-14" : "justify-end",
            )}
          >
            {panel}
          </div>
        )}
      </div>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 border-t px-4 py-2 text-muted text-xs">
        {legend}
      </div>
    </div>
  );
}
