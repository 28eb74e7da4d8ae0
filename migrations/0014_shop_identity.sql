-- What the merchant has said about the shop. A flag given to a node wins over its column.
create table shop_identity (
    only_row boolean primary key default true check (only_row),
    name text,
    logo_url text,
    accent_color text,
    contact_email text,
    contact_phone text,
    contact_address text,
    country text,
    time_zone text,
    currency text,
    public_url text
);
insert into shop_identity (country) values ((select country from shop));
alter table shop drop column country;
