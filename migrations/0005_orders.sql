-- Purchases and orders are written by the thousand in one statement, where a foreign key would cost
-- a look-up and a row lock each. The worker checks their references, and the audit checks the worker.

create type purchase_status as enum ('queued', 'waiting', 'won', 'lost');
create type loss_reason as enum ('sold_out', 'buyer_limit_reached', 'not_eligible', 'ended', 'withdrawn');
create type order_status as enum
    ('unpaid', 'paid', 'shipped', 'received', 'completed', 'expired', 'cancelled', 'refunded');

create table purchases (
    id uuid primary key,
    sale_id uuid not null,
    buyer_id uuid not null,
    variant_id uuid not null,
    quantity integer not null check (quantity >= 1),
    unit_price bigint not null,
    channel channel not null,
    status purchase_status not null,
    reason loss_reason,
    order_id uuid,
    -- The quantity counts against the buyer's limit: it waits in line, or its order holds units.
    holds boolean not null,
    -- Its order expired or was cancelled by the buyer.
    lapsed boolean not null default false,
    -- The place in line: tickets ascend bytewise.
    ticket bytea,
    admitted_at timestamptz not null,
    -- The sale's version when this row last changed, which is how the gate finds it.
    version bigint not null
);
create index purchases_by_buyer on purchases (buyer_id, sale_id);
-- The condition is always true. It keeps the planner, which thinks that a new sale has no rows, from
-- reading the whole sale through this index in queries that do not ask for it by that condition.
create index purchases_by_version on purchases (sale_id, version) where version > 0;
create index purchases_in_line on purchases (variant_id, quantity, ticket) where status = 'waiting';
create index purchases_in_draw on purchases (sale_id, ticket) where ticket < '\x01';

create table orders (
    id uuid primary key,
    sale_id uuid not null,
    purchase_id uuid not null,
    buyer_id uuid not null,
    variant_id uuid not null,
    product_name text not null,
    variant_name text not null,
    sku text,
    quantity integer not null,
    unit_price bigint not null,
    shipping_fee bigint not null,
    currency text not null,
    requires_shipping boolean not null,
    channel channel not null,
    status order_status not null,
    -- The order's units are out of the free stock.
    holds boolean not null default true,
    pay_by timestamptz not null,
    created_at timestamptz not null,
    status_at timestamptz not null
);
create index orders_by_sale on orders (sale_id, id);
create index orders_to_expire on orders (sale_id, pay_by) where status = 'unpaid';
-- A new order is in none of these, so they cost a rush nothing.
create index orders_by_status on orders (status, id) where status <> 'unpaid';
create index orders_by_sale_and_status on orders (sale_id, status, id) where status <> 'unpaid';
create index orders_to_complete on orders (status, status_at) where status in ('shipped', 'received');

-- How many orders a sale made in each second, for its live view.
create table order_counts (
    sale_id uuid not null,
    second timestamptz not null,
    orders integer not null,
    primary key (sale_id, second)
);

-- An order's creation is its own row; everything after it is here.
create table order_history (
    id bigint generated always as identity primary key,
    order_id uuid not null,
    at timestamptz not null default now(),
    actor text not null,
    action text not null,
    note text
);
create index order_history_by_order on order_history (order_id, id);
