/** Plain text before and after a change. */
export function TextChange({ before, after }: { before: string | null; after: string | null }) {
  return (
    <div className="wrap-anywhere space-y-0.5 whitespace-pre-wrap text-[13px]">
      {before && <del className="block text-muted">{before}</del>}
      {after && <ins className="block no-underline">{after}</ins>}
    </div>
  );
}
