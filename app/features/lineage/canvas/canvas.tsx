import { ImageDown, type LucideIcon, Maximize2, Minimize2, Minus, Plus, Scan } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { Button } from "#app/ui/button.tsx";
import { useAddress } from "../use-address.ts";
import { downloadPng } from "./export-png.ts";
import { boxTowards } from "./geometry.ts";
import { type Area, areaAround, type Layout, layOut } from "./layout.ts";
import type { Emphasis, Scene } from "./scene.ts";
import { Viewport } from "./viewport.ts";
import { Wires } from "./wires.tsx";

interface ControlsProps {
  fillsWindow: boolean;
  onZoom(factor: number): void;
  onFit(): void;
  onResize(): void;
  onSave(): Promise<void>;
}

function Controls({ fillsWindow, onZoom, onFit, onResize, onSave }: ControlsProps) {
  const [saving, setSaving] = useState<"idle" | "busy" | "failed">("idle");
  function save() {
    setSaving("busy");
    onSave().then(
      () => setSaving("idle"),
      () => setSaving("failed"),
    );
  }
  const controls: [string, LucideIcon, () => void][] = [
    ["Zoom in", Plus, () => onZoom(1.25)],
    ["Zoom out", Minus, () => onZoom(0.8)],
    ["Fit to view", Scan, onFit],
    fillsWindow ? ["Leave full window", Minimize2, onResize] : ["Fill the window", Maximize2, onResize],
    ["Save as PNG", ImageDown, save],
  ];
  return (
    <div className="absolute top-3 left-3 flex items-center rounded-lg border bg-surface p-0.5 shadow-sm">
      {controls.map(([label, Icon, act]) => (
        <Button
          small
          key={act === onResize ? "size" : label}
          variant="quiet"
          title={label}
          aria-label={label}
          onClick={act}
        >
          <Icon aria-hidden />
        </Button>
      ))}
      <span role="status" className="text-muted text-xs not-empty:px-2">
        {saving === "busy" && "Saving…"}
        {saving === "failed" && "The browser could not make the image."}
      </span>
    </div>
  );
}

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

const areaOf = ({ places }: Layout, ids: string[]) => areaAround(ids.flatMap((id) => places.get(id) ?? []));

/** Cards over wires, to pan and zoom. Import it lazily: only graphs need its libraries, and they need a browser. */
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
  const surface = useRef<HTMLDivElement>(null);
  const drawing = useRef<HTMLDivElement>(null);
  const [viewport, setViewport] = useState<Viewport>();
  useLayoutEffect(() => {
    if (surface.current && drawing.current) setViewport(new Viewport(surface.current, drawing.current));
  }, []);
  const { params, change } = useAddress();
  const fillsWindow = params.has("full");

  const content = JSON.stringify({ ...props.scene, essentials });
  const scene: Scene & { essentials: string[] } = useMemo(() => JSON.parse(content), [content]);
  const layout = useMemo(() => layOut(scene.boxes, scene.wires), [scene]);

  const view = `${fillsWindow} ${subject}`;
  const drawn = useRef<{ layout: Layout; view: string }>();
  const lastUsedBox = useRef(focus);
  useLayoutEffect(() => {
    if (!viewport) return;
    const before = drawn.current;
    drawn.current = { layout, view };

    const anchor = [lastUsedBox.current, focus].find((id = "") => layout.places.has(id)) ?? "";
    const [was, is] = [before?.layout.places.get(anchor), layout.places.get(anchor)];
    if (!before || before.view !== view || !was || !is) {
      const area = scene.essentials.length > 0 ? areaOf(layout, scene.essentials) : layout.whole;
      return viewport.fit(area, layout.places.get(focus ?? ""));
    }
    // The card that was just used stays under the pointer, and then what it opened slides into view.
    viewport.panBy(was.x1 - is.x1, was.y1 - is.y1);
    const added = [...layout.places.keys()].filter((id) => !before.layout.places.has(id));
    viewport.settle([layout.whole, areaOf(layout, [...added, anchor])]);
  }, [viewport, scene, layout, view, focus]);

  // React's own wheel listener is passive, and could not keep the page from scrolling.
  useEffect(() => {
    const listening = new AbortController();
    const options = { passive: false, signal: listening.signal };
    surface.current?.addEventListener("wheel", (event) => viewport?.followWheel(event, fillsWindow), options);
    return () => listening.abort();
  }, [viewport, fillsWindow]);

  function moveFocus(id: string, event: KeyboardEvent) {
    const next = boxTowards(layout, scene.wires, id, event.key);
    if (!next) return;
    event.preventDefault();
    drawing.current
      ?.querySelector<HTMLElement>(`[data-box="${next}"] button`)
      ?.focus({ preventScroll: true });
  }

  function pick(target: Element) {
    if (!target.closest("[data-box]")) onPick(target.getAttribute("data-wire") ?? undefined);
  }

  return (
    <section aria-label={label} className="absolute inset-0 overflow-clip">
      {/* biome-ignore lint/a11y: from a keyboard, a card's panel leads to its wires and Escape picks nothing */}
      <div
        ref={surface}
        className="size-full cursor-grab touch-none select-none active:cursor-grabbing"
        onClick={({ target }) => pick(target as Element)}
      >
        <div ref={drawing} className="group/cards absolute top-0 left-0 origin-top-left">
          <Wires wires={scene.wires} layout={layout} emphasisOf={emphasisOf} />
          {scene.boxes.map(({ id, height }) => {
            const place = layout.places.get(id) as Area;
            return (
              // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the events of the buttons inside
              <div
                key={id}
                data-box={id}
                className="absolute"
                style={{ left: place.x1, top: place.y1, width: place.x2 - place.x1, height }}
                onKeyDown={(event) => moveFocus(id, event)}
                onClick={() => {
                  lastUsedBox.current = id;
                }}
                onFocus={({ target }) => target.matches(":focus-visible") && viewport?.reveal(place)}
              >
                {renderCard(id)}
              </div>
            );
          })}
        </div>
      </div>
      <Controls
        fillsWindow={fillsWindow}
        onZoom={(factor) => viewport?.zoomBy(factor)}
        onFit={() => viewport?.fit(layout.whole)}
        onResize={() => change({ full: !fillsWindow }, { replace: true })}
        onSave={() => downloadPng(drawing.current as HTMLElement, layout.whole, fileName)}
      />
    </section>
  );
}
