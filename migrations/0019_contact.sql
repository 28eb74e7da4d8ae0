-- `email` is where a user of the merchant's own site is sent messages. It is not a login, and need not be unique.
alter table accounts add column email text, add column time_zone text;
