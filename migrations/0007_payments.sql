create type payment_method as enum ('stripe', 'external', 'demo');
create type refund_status as enum ('pending', 'succeeded', 'failed', 'manual');

-- Money taken. A charge is written under its sale's lock, together with what it does to its order.
create table charges (
    id uuid primary key,
    order_id uuid not null references orders,
    method payment_method not null,
    reference text not null,
    amount bigint not null,
    currency text not null,
    -- This is the charge that made the order paid.
    pays boolean not null,
    refund_status refund_status,
    -- Raised when the merchant asks again for a refund that failed.
    refund_round integer not null default 1,
    refund_error text,
    created_at timestamptz not null,
    constraint one_charge_per_reference unique (reference, method),
    constraint charge_pays_or_is_refunded check (pays or refund_status is not null)
);
create index charges_by_order on charges (order_id);
create unique index one_charge_pays_an_order on charges (order_id) where pays;
create index charges_by_refund on charges (refund_status, order_id) where refund_status is not null;

-- Stripe Checkout Sessions. A buyer gets a session's URL only after its row is committed.
create table checkouts (
    id uuid primary key,
    order_id uuid not null references orders,
    session text not null unique,
    url text not null,
    return_url text not null,
    -- The buyer can still pay here.
    open boolean not null default true,
    -- Nothing more can come of it. A bank debit is closed for days before it is settled.
    settled boolean not null default false,
    created_at timestamptz not null default now(),
    expires_at timestamptz not null
);
create unique index one_open_checkout on checkouts (order_id, md5(return_url)) where open;

-- Unpaid orders whose time is up. One with an open checkout waits for it to close, up to the grace.
create function lapsed_orders(sale uuid, at timestamptz, grace_seconds float8, most integer)
returns table (id uuid) language sql stable as $$
    select id from orders
    where sale_id = sale and status = 'unpaid' and pay_by <= at and (
        pay_by <= at - make_interval(secs => grace_seconds)
        or not exists (select from checkouts where order_id = orders.id and open offset 0))
    order by pay_by limit most
$$;
