import { keyedBy, preparedFor, upsert } from "#db/queries.ts";
import { progress } from "#db/schema/inventory.ts";
import type { Catalog } from "./catalog.ts";

const statements = preparedFor((db) => ({
  read: db.select().from(progress).where(keyedBy(progress, "name")),
}));

/** Declares a stored note of how far some work has come. Data folders hold the name, so it never changes. */
export function progressOf<T = number>(name: string, initial: NoInfer<T>) {
  return {
    read: ({ db }: Catalog) => (statements(db).read.get({ name })?.value ?? initial) as T,
    /** Call inside the transaction that stores the work. */
    save({ db }: Catalog, value: NonNullable<T>): void {
      upsert(db, progress, ["name"], { name, value });
    },
  };
}
