import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { useAddress } from "../use-address.ts";
import { Controls } from "./controls.tsx";
import { draw } from "./drawing.ts";
import { BOX_WIDTH, type Layout, layOut } from "./layout.ts";
import type { Emphasis, Scene } from "./scene.ts";
import { useCytoscape } from "./use-cytoscape.ts";
import { boxTowards, fitToView, followWheel, reveal, settle } from "./viewport.ts";

export interface CanvasProps {
  label: string;
  scene: Scene;
  /** The box to start on when the whole does not fit. */
  focus?: string;
  /** The boxes to fit the view to, if not all. */
  essentials?: string[];
  /** The view is fitted afresh whenever this changes. */
  subject?: string;
  fileName: string;
  /** A card's first button is where the arrow keys lead. */
  renderCard(id: string): ReactNode;
  emphasisOf(wireId: string): Emphasis;
  /** Without an id for a click on the background. */
  onPick(wireId?: string): void;
}

const boxOf = (target: EventTarget) =>
  (target as HTMLElement).closest<HTMLElement>("[data-box]")?.dataset.box;

/** React cards over Cytoscape's nodes and wires. Import it lazily: it is large, and needs a browser. */
export default function Canvas({
  label,
  focus,
  essentials = [],
  subject,
  fileName,
  renderCard,
  emphasisOf,
  onPick,
  ...props
}: CanvasProps) {
  const frame = useRef<HTMLElement>(null);
  const surface = useRef<HTMLDivElement>(null);
  const cards = useRef<HTMLDivElement>(null);
  const cy = useCytoscape(surface, cards);
  const { params, change } = useAddress();
  const fillsWindow = params.has("full");

  const content = JSON.stringify({ ...props.scene, essentials });
  const scene: Scene & { essentials: string[] } = useMemo(() => JSON.parse(content), [content]);
  const layout = useMemo(() => layOut(scene.boxes, scene.wires), [scene]);

  const view = `${fillsWindow} ${subject}`;
  const drawn = useRef<{ layout: Layout; view: string }>();
  const lastUsedBox = useRef(focus);
  useLayoutEffect(() => {
    if (!cy) return;
    const before = drawn.current;
    drawn.current = { layout, view };
    cy.stop().resize();
    draw(cy, scene, layout);

    const anchor = [lastUsedBox.current, focus].find((id = "") => layout.corners.has(id)) ?? "";
    const [was, is] = [before?.layout.corners.get(anchor), layout.corners.get(anchor)];
    if (!before || before.view !== view || !was || !is) return fitToView(cy, scene.essentials, focus);
    // The card that was just used stays under the pointer, and then what it opened slides into view.
    cy.panBy({ x: (was.x - is.x) * cy.zoom(), y: (was.y - is.y) * cy.zoom() });
    const added = [...layout.corners.keys()].filter((id) => !before.layout.corners.has(id));
    settle(cy, [...added, anchor]);
  }, [cy, scene, layout, view, focus]);

  useLayoutEffect(() => {
    cy?.batch(() => {
      for (const edge of cy.edges()) edge.classes(emphasisOf(edge.id()));
    });
  });

  useEffect(() => {
    if (!cy) return;
    const listening = new AbortController();
    const options = { capture: true, passive: false, signal: listening.signal };
    frame.current?.addEventListener("wheel", (event) => followWheel(cy, event, fillsWindow), options);
    cy.on("tap", ({ target }) => onPick(target === cy ? undefined : target.id()));
    return () => {
      listening.abort();
      cy.off("tap");
    };
  }, [cy, fillsWindow, onPick]);

  function moveFocus(event: KeyboardEvent) {
    const next = cy && boxTowards(cy, boxOf(event.target) ?? "", event.key);
    if (!next) return;
    event.preventDefault();
    cards.current?.querySelector<HTMLElement>(`[data-box="${next}"] button`)?.focus({ preventScroll: true });
  }

  return (
    // Cytoscape remembers where its container is, and the page above may have grown since.
    <section
      ref={frame}
      aria-label={label}
      className="absolute inset-0 overflow-clip"
      onPointerEnter={() => cy?.resize()}
    >
      <div ref={surface} className="size-full cursor-grab active:cursor-grabbing" />
      <div ref={cards} className="group/cards pointer-events-none absolute top-0 left-0 origin-top-left">
        {scene.boxes.map(({ id, height }) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the events of the buttons inside
          <div
            key={id}
            data-box={id}
            className="absolute [&_button]:pointer-events-auto"
            style={{
              left: layout.corners.get(id)?.x,
              top: layout.corners.get(id)?.y,
              width: BOX_WIDTH,
              height,
            }}
            onKeyDown={moveFocus}
            onClick={() => {
              lastUsedBox.current = id;
            }}
            onFocus={({ target }) => target.matches(":focus-visible") && cy && reveal(cy, id)}
          >
            {renderCard(id)}
          </div>
        ))}
      </div>
      {cy && (
        <Controls
          cy={cy}
          cards={cards}
          fileName={fileName}
          fillsWindow={fillsWindow}
          onResize={() => change({ full: !fillsWindow }, { replace: true })}
        />
      )}
    </section>
  );
}
