import { ImageDown, type LucideIcon, Maximize2, Minimize2, Minus, Plus, Scan } from "lucide-react";
import {
  type KeyboardEvent,
  memo,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { createPortal, flushSync } from "react-dom";
import { Button } from "#app/ui/button.tsx";
import { useAddress } from "../use-address.ts";
import { downloadPng } from "./export-png.ts";
import { boxTowards } from "./geometry.ts";
import { type Area, areaAround, type Layout, layOut } from "./layout.ts";
import { type Emphasis, isCrowded, type Scene } from "./scene.ts";
import { Surface } from "./surface.ts";

/** Up to this many, every card is mounted from near and is in the image. Of more, only those in view are mounted. */
const FEW_CARDS = 250;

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
  /** Start on all of it, however small that makes it. */
  startsFar?: boolean;
  /** The view goes to this box whenever it is another object. */
  sought?: { box: string };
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

const overlap = (a: Area, b: Area) => a.x1 < b.x2 && b.x1 < a.x2 && a.y1 < b.y2 && b.y1 < a.y2;

const focusCard = (surface: Surface | undefined, id: string | undefined) =>
  surface?.cardLayer.querySelector<HTMLElement>(`[data-box="${id}"] button`)?.focus({ preventScroll: true });

/** Panning mounts new cards without rendering the others again. */
const CardContent = memo(({ id, render }: { id: string; render: CanvasProps["renderCard"] }) => render(id));

/** Names a plain box, at the same size however far out the view is. */
function Pin({ place: { x1, x2, y1 }, label }: { place: Area; label: string }) {
  return (
    <span
      aria-hidden
      className="pointer-events-none absolute origin-bottom -translate-x-1/2 -translate-y-full scale-[calc(1/var(--zoom))] pb-1"
      style={{ left: (x1 + x2) / 2, top: y1 }}
    >
      <span className="block whitespace-nowrap rounded bg-ink px-1.5 py-0.5 font-mono text-surface text-xs">
        {label}
      </span>
    </span>
  );
}

/** Every graph: cards over Cytoscape. Import it lazily: only graphs need its libraries, and they need a browser. */
export default function Canvas(props: CanvasProps) {
  const {
    label,
    focus,
    essentials = [],
    startsFar,
    sought,
    subject,
    fileName,
    renderCard,
    emphasisOf,
  } = props;
  const { params, change } = useAddress();
  const fillsWindow = params.has("full");

  const content = useMemo(() => JSON.stringify(props.scene), [props.scene]);
  const scene: Scene = useMemo(() => JSON.parse(content), [content]);
  const layout = useMemo(() => layOut(scene), [scene]);
  const latest = useRef({ ...props, essentials, layout });
  latest.current = { ...props, essentials, layout };

  const section = useRef<HTMLElement>(null);
  const container = useRef<HTMLDivElement>(null);
  const [surface, setSurface] = useState<Surface>();
  const [near, setNear] = useState<Area | null>(null);
  const [pointed, setPointed] = useState<string>();
  useLayoutEffect(() => {
    const created: Surface = new Surface(container.current as HTMLElement, isCrowded(latest.current.scene), {
      onNear: setNear,
      onTapWire: (wireId) => latest.current.onPick(wireId),
      onTapPlainBox: (id) => created.viewport.approach(areaOf(latest.current.layout, [id])),
      onPointPlainBox: setPointed,
    });
    setSurface(created);
    return () => created.destroy();
  }, []);

  useLayoutEffect(() => surface?.draw(scene, layout, latest.current.emphasisOf), [surface, scene, layout]);
  useLayoutEffect(() => surface?.emphasise(emphasisOf), [surface, emphasisOf]);

  const view = `${fillsWindow} ${subject}`;
  const drawn = useRef<{ layout: Layout; view: string }>();
  const lastUsedBox = useRef(focus);
  useLayoutEffect(() => {
    if (!surface) return;
    const { viewport } = surface;
    const { focus, essentials, startsFar } = latest.current;
    const before = drawn.current;
    drawn.current = { layout, view };

    const anchor = [lastUsedBox.current, focus].find((id = "") => layout.places.has(id)) ?? "";
    const [was, is] = [before?.layout.places.get(anchor), layout.places.get(anchor)];
    if (!before || before.view !== view || !was || !is) {
      const area = essentials.length > 0 ? areaOf(layout, essentials) : layout.whole;
      return viewport.fit(area, startsFar ? undefined : layout.places.get(focus ?? ""));
    }
    // The card that was just used stays under the pointer, and then what it opened slides into view.
    viewport.panBy(was.x1 - is.x1, was.y1 - is.y1);
    const added = [...layout.places.keys()].filter((id) => !before.layout.places.has(id));
    viewport.settle([layout.whole, areaOf(layout, [...added, anchor])]);
  }, [surface, layout, view]);

  useEffect(() => {
    if (sought) surface?.viewport.approach(areaOf(latest.current.layout, [sought.box]));
  }, [surface, sought]);

  // React's own wheel listener is passive, and could not keep the page from scrolling.
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, passive: false, signal: listening.signal };
    const follow = (event: WheelEvent) => surface?.viewport.followWheel(event, fillsWindow);
    section.current?.addEventListener("wheel", follow, options);
    return () => listening.abort();
  }, [surface, fillsWindow]);

  // One card is always mounted, so that the keyboard has a way in and never loses its place.
  const [lastFocused, setLastFocused] = useState<string>();
  const entry = [lastFocused, focus, scene.boxes[0]?.id].find((id = "") => layout.places.has(id));
  function moveFocus(id: string, event: KeyboardEvent) {
    const next = boxTowards(layout, scene.wires, id, event.key);
    if (!next) return;
    event.preventDefault();
    flushSync(() => setLastFocused(next));
    focusCard(surface, next);
  }

  // Unfolding removes the very button that was pressed.
  const usedKeyboard = useRef(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new layout removes buttons
  useEffect(() => {
    if (usedKeyboard.current && document.activeElement === document.body) focusCard(surface, entry);
    usedKeyboard.current = false;
  }, [layout]);

  const areFew = scene.boxes.length <= FEW_CARDS;
  const [isSaving, setIsSaving] = useState(false);
  async function save() {
    if (!surface) return;
    flushSync(() => setIsSaving(areFew));
    const cards = areFew ? surface.cardLayer : undefined;
    await downloadPng(surface.cy, cards, layout.whole, fileName).finally(() => setIsSaving(false));
  }

  const isFar = !near && !isSaving;
  const cards = scene.boxes.map(({ id, height, label }) => {
    const place = layout.places.get(id) as Area;
    const isMounted = id === entry || isSaving || (near && (areFew || overlap(near, place)));
    const isPinned = isFar && (id === pointed || (startsFar && id === focus));
    if (!isMounted && !isPinned) return null;
    return (
      <div key={id}>
        {isMounted && (
          // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the events of the buttons inside
          <div
            data-box={id}
            className={isFar ? "pointer-events-none absolute opacity-0 **:pointer-events-none!" : "absolute"}
            style={{ left: place.x1, top: place.y1, width: place.x2 - place.x1, height }}
            onKeyDown={(event) => moveFocus(id, event)}
            onClick={({ detail }) => {
              usedKeyboard.current = detail === 0;
              lastUsedBox.current = id;
            }}
            onFocus={({ target }) => {
              setLastFocused(id);
              if (target.matches(":focus-visible")) surface?.viewport.reveal(place);
            }}
          >
            <CardContent id={id} render={renderCard} />
          </div>
        )}
        {isPinned && <Pin place={place} label={label} />}
      </div>
    );
  });

  return (
    <section ref={section} aria-label={label} className="absolute inset-0 overflow-clip">
      <div
        ref={container}
        className="relative size-full cursor-grab touch-none select-none active:cursor-grabbing"
      />
      {surface && createPortal(cards, surface.cardLayer)}
      <Controls
        fillsWindow={fillsWindow}
        onZoom={(factor) => surface?.viewport.zoomBy(factor)}
        onFit={() => surface?.viewport.fit(layout.whole)}
        onResize={() => change({ full: !fillsWindow }, { replace: true })}
        onSave={save}
      />
    </section>
  );
}
