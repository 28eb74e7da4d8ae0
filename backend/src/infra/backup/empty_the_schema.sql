-- Drops the schema's tables, functions and types. What belongs to an extension stays.
set local client_min_messages = warning;
do $$
declare
    here constant oid := (select oid from pg_namespace where nspname = current_schema());
    statement text;
begin
    for statement in
        select format('drop %s if exists %s cascade', kind, name) from (
            select oid, case relkind when 'S' then 'sequence' else 'table' end as kind, oid::regclass::text as name
            from pg_class where relnamespace = here and relkind in ('r', 'p', 'S')
            union all
            select oid, 'routine', oid::regprocedure::text from pg_proc where pronamespace = here
            union all
            select oid, 'type', oid::regtype::text from pg_type where typnamespace = here and typtype in ('e', 'd')
        ) as objects
        where not exists (select from pg_depend where objid = objects.oid and deptype in ('e', 'i'))
        order by kind <> 'table'
    loop
        execute statement;
    end loop;
end $$;
