export function BeforeAfter({ before, after }: { before: string | null; after: string | null }) {
  const block = "wrap-anywhere block whitespace-pre-line rounded px-2 py-1 no-underline";
  return (
    <div className="space-y-1 text-[13px]">
      {before && (
        <del className={`${block} bg-sunken text-muted`}>
          <span className="mr-1.5 select-none font-mono">−</span>
          {before}
        </del>
      )}
      {after && (
        <ins className={`${block} bg-good-soft`}>
          <span className="mr-1.5 select-none font-mono text-good">+</span>
          {after}
        </ins>
      )}
    </div>
  );
}
