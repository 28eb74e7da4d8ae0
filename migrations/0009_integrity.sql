-- A node finds the invalidations that are new to it by their transactions, so it reads each row once.
alter table invalidations add column transaction_id xid8 not null default pg_current_xact_id();
create index invalidations_by_transaction on invalidations (cache, transaction_id);

-- A rush writes neither table, so these keys cost it nothing.
delete from deliveries where not exists (select from orders where id = order_id);
alter table deliveries add foreign key (order_id) references orders;
delete from reminders
where not exists (select from accounts where id = account_id and deleted_at is null)
   or not exists (select from sales where id = sale_id);
alter table reminders
    add foreign key (account_id) references accounts,
    add foreign key (sale_id) references sales on delete cascade;

-- A checkout may be any provider's. `session` is the provider's own name for it.
alter table checkouts add column method payment_method not null default 'stripe';
alter table checkouts
    alter column method drop default,
    drop constraint checkouts_session_key,
    add unique (session, method);
drop index one_open_checkout;
create unique index one_open_checkout on checkouts (order_id, method, md5(return_url)) where open;

-- The condition is always true. While the table is small, it keeps the planner from choosing this
-- index to find an order by its id alone, which would read all of it.
drop index orders_by_sale;
create index orders_by_sale on orders (sale_id, id) where sale_id is not null;
