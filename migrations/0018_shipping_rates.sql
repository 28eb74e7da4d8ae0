-- A sale that needs no address charges no shipping. Orders keep the fee that they were made with.
update sales set shipping_fee = 0 where not requires_shipping;
alter table sales
    add column shipping_rates jsonb,
    add constraint no_fee_without_shipping
        check (requires_shipping or shipping_fee = 0 and shipping_rates is null);

-- The rates that a sale has had, each from the version of the sale that set them. They are kept here
-- and not in each order, whose rows a rush writes and so stay narrow.
create table past_shipping_rates (
    sale_id uuid not null references sales on delete cascade,
    version bigint not null,
    rates jsonb not null,
    primary key (sale_id, version)
);

-- The sale's version at the win, if it had rates then.
alter table orders add column rates_version bigint;

create function shipping_rates_at(sale uuid, at_version bigint) returns jsonb language sql stable strict as $$
    select rates from past_shipping_rates where sale_id = sale and version <= at_version
    order by version desc limit 1
$$;

-- A checkout charges the total that its order had when it was opened.
alter table checkouts add column amount bigint;
update checkouts set amount = unit_price * quantity + shipping_fee from orders where orders.id = order_id;
alter table checkouts alter column amount set not null;
drop index one_open_checkout;
create unique index one_open_checkout on checkouts (order_id, method, amount, md5(return_url)) where open;
create index checkouts_by_order on checkouts (order_id, created_at);
