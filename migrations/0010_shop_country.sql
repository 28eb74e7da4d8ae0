-- A shop that already exists read numbers as Chinese unless it was told otherwise. A new one has no country.
alter table shop add column country text;
update shop set country = 'CN';

-- True for the accounts made by 0.1.0, which may hold a login in a form that is no longer produced.
alter table accounts add column legacy_login boolean not null default true;
alter table accounts alter column legacy_login set default false;
