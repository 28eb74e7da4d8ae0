alter type payment_method add value 'alipay';
alter type payment_method add value 'wechat_pay';
create type dispute_status as enum ('open', 'won', 'lost');

-- Money that is owed back or has gone back. A charge's refunds never add up to more than it.
create table refunds (
    id uuid primary key,
    charge_id uuid not null references charges,
    order_id uuid not null,
    amount bigint not null check (amount >= 0),
    status refund_status not null,
    -- What the provider knows it by. One that is tried again after a refusal gets a new name.
    name text not null,
    error text,
    -- It failed for want of an answer, so the provider may have made it. It keeps its name.
    in_doubt boolean not null default false,
    created_at timestamptz not null default now(),
    unique (charge_id, name)
);
create index refunds_by_status on refunds (status, order_id);
insert into refunds (id, charge_id, order_id, amount, status, name, error, created_at)
select id, id, order_id, amount, refund_status, 'round ' || refund_round, refund_error,
    case when pays then (select status_at from orders where orders.id = order_id) else created_at end
from charges where refund_status is not null;

alter table charges
    drop column refund_status,
    drop column refund_round,
    drop column refund_error,
    -- No real money moved.
    add column test boolean not null default false,
    add column dispute_status dispute_status;
update charges set test = true where method = 'demo';

-- A charge's refunds in brief: their sum, and the status that most needs attention.
create function refunds_of(charge uuid, out refunded bigint, out refund_status refund_status, out refund_error text)
returns setof record language sql stable as $$
    select coalesce(sum(amount), 0)::bigint,
        (array_agg(status order by array_position('{failed,pending,manual,succeeded}'::refund_status[], status)))[1],
        max(error)
    from refunds where charge_id = charge
$$;

-- A provider may have another kind of checkout for each kind of device, and a link that ends before its checkout.
alter table checkouts add column device text not null default '', add column url_expires_at timestamptz;
drop index one_open_checkout;
create unique index one_open_checkout on checkouts (order_id, method, amount, device, md5(return_url)) where open;

-- Orders whose buyers have had to wait for a provider. The first wait extends the time to pay.
create table checkout_turns (
    order_id uuid primary key,
    -- The call that is reserved for this order, until it is made.
    turn_at timestamptz,
    extended boolean not null default false,
    expires_at timestamptz not null
);
create index checkout_turns_by_expiry on checkout_turns (expires_at);

create table provider_watch (
    method payment_method primary key,
    -- When a notice last came with a wrong signature.
    bad_notice_at timestamptz,
    -- When the provider was last asked for the refunds and disputes that its notices should have told of.
    asked_at timestamptz not null default now()
);

-- When a worker was last seen, and when the shop last came back after none had been.
create table uptime (
    only_row boolean primary key default true check (only_row),
    seen_at timestamptz not null default now(),
    back_at timestamptz not null default now()
);
insert into uptime default values;

-- Unpaid orders whose time is up. One with an open checkout waits for the provider's word, up to the
-- grace. The grace runs from the shop's return if that is later, since nobody could ask before.
create or replace function lapsed_orders(sale uuid, at timestamptz, grace_seconds float8, most integer)
returns table (id uuid) language sql stable as $$
    select id from orders
    where sale_id = sale and status = 'unpaid' and pay_by <= at and (
        greatest(pay_by, (select back_at from uptime)) <= at - make_interval(secs => grace_seconds)
        or not exists (select from checkouts where order_id = orders.id and open offset 0))
    order by pay_by limit most
$$;
