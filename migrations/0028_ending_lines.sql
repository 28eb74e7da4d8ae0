-- The version that ended a line too long to dismiss in one transaction. From then on every purchase
-- still stored as waiting has lost, with the reason 'ended'. `line_closed` follows once their rows say so.
alter table sales add column line_ended_in bigint;
