/** Cuts the middle out of a long name, since its end tells `clients_daily_v1` from `clients_daily_v2`. */
export function shorten(name: string, length: number): string {
  const characters = [...name];
  if (characters.length <= length) return name;
  const tail = Math.floor((length - 1) / 2);
  return `${characters.slice(0, length - 1 - tail).join("")}…${characters.slice(characters.length - tail).join("")}`;
}

/** Of JetBrains Mono, in ems. Some systems round it to whole pixels. */
const CHARACTER_WIDTH = 0.6;

/** A name in monospace of `size`, shortened to `room` pixels. A screen reader gets all of it. */
export function FittedName({ name, room, size }: { name: string; room: number; size: number }) {
  const width = size * CHARACTER_WIDTH;
  const short = shorten(name, Math.floor(room / Math.max(width, Math.round(width))));
  if (short === name) return name;
  return (
    <>
      <span className="sr-only">{name}</span>
      <span aria-hidden>{short}</span>
    </>
  );
}
