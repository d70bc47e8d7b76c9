// pg_catalog shows every object to every account, unlike information_schema. So a withdrawn grant hides nothing.

const IN_USER_SCHEMA = "n.nspname !~ '^pg_' and n.nspname <> 'information_schema'";

/** Tables, partitioned and foreign tables, views and materialized views. */
const LISTED = `c.relkind in ('r', 'p', 'f', 'v', 'm') and not c.relispartition and ${IN_USER_SCHEMA}`;

const rootOf = (relation: string) => `coalesce(pg_partition_root(${relation})::oid, ${relation})`;

const commentOn = (catalog: string, object: string, column = "0") =>
  `left join pg_description d on (d.classoid, d.objoid, d.objsubid) = ('${catalog}'::regclass, ${object}, ${column})`;

export interface SchemaRow {
  name: string;
  comment: string | null;
}

export const SCHEMAS = `
  select n.nspname as name, nullif(d.description, 'standard public schema') as comment
  from pg_namespace n ${commentOn("pg_namespace", "n.oid")}
  where ${IN_USER_SCHEMA}`;

export interface RelationRow {
  id: number;
  schema: string;
  name: string;
  kind: "r" | "p" | "f" | "v" | "m";
  comment: string | null;
  definition: string | null;
  partitionKey: string | null;
  /** Null unless it is partitioned. At every level, as `schema.table`. */
  partitions: string[] | null;
  /** The tables that name it in INHERITS. */
  children: number[];
}

// pg_partition_tree would wait for a locked partition.
// Views that an extension brings, such as pg_stat_statements, are nobody's data.
export const RELATIONS = `
  select c.oid as id, n.nspname as schema, c.relname as name, c.relkind as kind, d.description as comment,
    case when c.relkind in ('v', 'm') then pg_get_viewdef(c.oid, true) end as definition,
    case when c.relkind = 'p' then pg_get_partkeydef(c.oid) end as "partitionKey",
    case when c.relkind = 'p' then array(
      with recursive below(oid) as (
        select c.oid union all select inhrelid from pg_inherits join below on inhparent = below.oid)
      select pn.nspname || '.' || p.relname
      from below join pg_class p using (oid) join pg_namespace pn on pn.oid = p.relnamespace
      where p.oid <> c.oid order by 1) end as partitions,
    array(select inhrelid from pg_inherits where inhparent = c.oid and c.relkind <> 'p') as children
  from pg_class c join pg_namespace n on n.oid = c.relnamespace ${commentOn("pg_class", "c.oid")}
  where ${LISTED}
    and c.oid not in (select objid from pg_depend where classid = 'pg_class'::regclass and deptype = 'e')
  order by 2, 3`;

export interface SizeRow {
  id: number;
  rows: number;
  bytes: number;
  parts: number;
}

// pg_table_size would wait for a table that a migration has locked, so that one gets the planner's figure.
export const SIZES = `
  select ${rootOf("c.oid")} as id, count(*)::int as parts,
    sum(case when c.reltuples > 0 then c.reltuples::float8 else pg_stat_get_live_tuples(c.oid) end) as rows,
    sum(case
      when c.oid in (select relation from pg_locks where mode = 'AccessExclusiveLock')
      then c.relpages * current_setting('block_size')::bigint
      else pg_table_size(c.oid) end)::float8 as bytes
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'm') and ${IN_USER_SCHEMA}
  group by 1`;

export interface ColumnRow {
  id: number;
  name: string;
  type: string;
  required: boolean;
  comment: string | null;
}

export const COLUMNS = `
  select a.attrelid as id, a.attname as name, format_type(a.atttypid, a.atttypmod) as type,
    a.attnotnull as required, d.description as comment
  from pg_attribute a join pg_class c on c.oid = a.attrelid join pg_namespace n on n.oid = c.relnamespace
    ${commentOn("pg_class", "a.attrelid", "a.attnum")}
  where a.attnum > 0 and not a.attisdropped and ${LISTED}
  order by a.attrelid, a.attnum`;

export interface KeyRow {
  id: number;
  columns: string[];
  /** Null for a primary key. */
  target: number | null;
  targetColumns: string[];
}

const namesOf = (numbers: string, relation: string) => `array(
  select attname::text from unnest(${numbers}) with ordinality as key(number, position)
  join pg_attribute on (attrelid, attnum) = (${relation}, number) order by position)`;

// A key of a partitioned table is repeated for each partition, with a parent.
export const KEYS = `
  select conrelid as id, ${namesOf("conkey", "conrelid")} as columns,
    case when contype = 'f' then ${rootOf("confrelid")} end as target,
    ${namesOf("confkey", "confrelid")} as "targetColumns"
  from pg_constraint join pg_namespace n on n.oid = connamespace
  where contype in ('p', 'f') and conparentid = 0 and ${IN_USER_SCHEMA}
  order by conname`;

export interface ViewReadRow {
  id: number;
  target: number;
}

export const VIEW_READS = `
  select distinct r.ev_class as id, ${rootOf("d.refobjid")} as target
  from pg_rewrite r join pg_depend d on (d.classid, d.objid) = ('pg_rewrite'::regclass, r.oid)
  where r.rulename = '_RETURN' and d.refclassid = 'pg_class'::regclass and d.refobjid <> r.ev_class
  order by 1, 2`;
