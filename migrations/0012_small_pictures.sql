-- The copy of a merchant's picture for lists. A worker fills it in for pictures that lack one.
alter table pictures add column small bytea;
alter table pictures alter small set storage external;
create index pictures_without_small on pictures (name) where small is null and avatar_of is null;
