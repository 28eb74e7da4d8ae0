create type sale_mode as enum ('first_come', 'draw');
create type challenge_policy as enum ('always', 'when_suspicious', 'never');

-- A sale's row is the lock for its variants, purchases and orders, and is always taken first.
create table sales (
    id uuid primary key,
    product_id uuid not null references products,
    price bigint not null check (price >= 0),
    currency text not null,
    shipping_fee bigint not null check (shipping_fee >= 0),
    requires_shipping boolean not null,
    starts_at timestamptz not null,
    ends_at timestamptz not null,
    published boolean not null,
    paused boolean not null default false,
    per_buyer_limit integer not null check (per_buyer_limit >= 1),
    -- The highest that the limit has been, since lowering it takes nothing back.
    widest_limit integer not null,
    payment_window_seconds integer not null,
    offer_window_seconds integer not null,
    challenge_policy challenge_policy not null,
    min_level integer not null,
    require_verified boolean not null,
    checkout_url text,
    mode sale_mode not null,
    waiting_list boolean not null,
    draw_at timestamptz,
    draw_seed text not null,
    drawn_at timestamptz,
    -- Free units are owed to the line, which one transaction was too small to serve.
    line_due boolean not null default false,
    -- The sale is over and every waiter has had a verdict.
    line_closed boolean not null default false,
    version bigint not null default 1,
    created_at timestamptz not null default now(),
    -- The total of paid orders, less refunded ones, so that watching a sale never adds them up.
    revenue bigint not null default 0,
    constraint sale_ends_after_start check (ends_at >= starts_at)
);
create index sales_by_end on sales (ends_at);
create index sales_by_product on sales (product_id);
create index sales_with_open_line on sales (id) where waiting_list and not line_closed;

create table variants (
    id uuid primary key,
    sale_id uuid not null references sales,
    position integer not null,
    name text not null,
    sku text,
    total_stock integer not null,
    free integer not null,
    unpaid integer not null default 0,
    waiters integer not null default 0,
    constraint never_oversold check (free >= 0 and unpaid >= 0 and free + unpaid <= total_stock),
    unique (sale_id, position)
);

create table sale_history (
    id bigint generated always as identity primary key,
    sale_id uuid not null references sales,
    at timestamptz not null default now(),
    actor text not null,
    action text not null,
    changes jsonb not null
);
create index sale_history_by_sale on sale_history (sale_id, id);

-- Names this run of this database. A restart, a failover or a restore changes it.
create function ledger_epoch() returns text language sql stable as $$
    select extract(epoch from pg_postmaster_start_time())::text || '/' || to_regclass('sales')::oid::text
$$;
