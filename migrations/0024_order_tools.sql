-- Text as a search compares it, whatever its case, width and accents.
create function searchable(text) returns text language sql immutable parallel safe as $$
    select replace(translate(lower(regexp_replace(normalize($1, nfkd), '[\u0300-\u036f]', '', 'g')),
        'øØłŁđĐı', 'oollddi'), 'ß', 'ss')
$$;
-- A search reads this column whole. An index on its parts would cost every sign-up more than that saves.
alter table accounts add column search_text text collate "C" not null generated always as (
    searchable(nickname || ' ' || coalesce(login collate "default", '') || ' ' || coalesce(email, ''))) stored;
drop index accounts_by_nickname;

-- A pattern for each word that was typed, to match anywhere in a `search_text`.
create function word_patterns(typed text) returns text[] language sql immutable strict parallel safe as $$
    select array_agg('%' || regexp_replace(word, '[\\%_]', '\\\&', 'g') || '%')
    from regexp_split_to_table(searchable(typed), '[\s,]+') as word where word <> ''
$$;

alter table products add column archived boolean not null default false;
alter table showcase add column version integer not null default 1;
alter table sales
    add column archived boolean not null default false,
    -- The units of refunded orders that did not go back on sale.
    add column refunded_units integer not null default 0;
update sales set refunded_units = refunded.units
from (select sale_id, sum(quantity) as units from orders where status = 'refunded' and holds group by sale_id) as refunded
where refunded.sale_id = sales.id;

alter table variants
    drop constraint variants_sale_id_fkey, add foreign key (sale_id) references sales on delete cascade;
alter table sale_history
    drop constraint sale_history_sale_id_fkey, add foreign key (sale_id) references sales on delete cascade;
