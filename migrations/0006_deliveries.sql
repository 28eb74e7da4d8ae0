-- Where an order goes and how it travels. Apart from `orders`, whose rows a rush writes and so stay narrow.
create table deliveries (
    order_id uuid primary key,
    address jsonb,
    carrier text,
    tracking_number text,
    -- What a search finds the order by.
    address_words text[] not null default '{}',
    tracking_words text[] not null default '{}'
);
create index deliveries_by_word on deliveries using gin (array_to_tsvector(address_words || tracking_words));

-- The address that each buyer gave last.
create table remembered_addresses (
    buyer_id uuid primary key references accounts,
    address jsonb not null
);

-- The orders that have been longest in a status after shipping, if for that many days.
create function rested_orders(resting order_status, days integer, most integer)
returns table (id uuid, sale_id uuid) language sql stable as $$
    select id, sale_id from orders
    where status in ('shipped', 'received') and status = resting and status_at <= now() - make_interval(days => days)
    order by status_at limit most
$$;
