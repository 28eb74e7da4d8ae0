-- The start that the buyer saw or was last sent, or null once they have been sent that the sale is off.
-- `sent` now says whether the reminder of that start has gone out.
alter table reminders add column known_start timestamptz;
update reminders set known_start = (select starts_at from sales where id = sale_id);

-- The condition is always true. It keeps the planner from reading all of this index to find an account's rows.
create index reminders_by_sale on reminders (sale_id, account_id) where sale_id is not null;
