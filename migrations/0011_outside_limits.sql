-- Topics whose receiver has asked to be left alone. Their jobs wait `until` then, or, while the topic is
-- closed, are given up with the error that closed it.
create table outbox_holds (
    topic text primary key,
    until timestamptz not null,
    closed_by text
);

-- The text messages of the latest day on which any was sent.
create table sms_count (
    only_row boolean primary key default true check (only_row),
    day date not null,
    sent bigint not null,
    to_strangers bigint not null
);
insert into sms_count (day, sent, to_strangers) values ('epoch', 0, 0);
