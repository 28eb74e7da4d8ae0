-- `image_url` stays the first photo. A description that is already stored stays plain text.
alter table products
    add column more_image_urls text[] not null default '{}',
    add column description_format text not null default 'markdown'
        check (description_format in ('plain', 'markdown'));
update products set description_format = 'plain' where description is not null;

-- When a sweep first found that nothing shows this picture.
alter table pictures add column unused_since timestamptz;

-- The uploads that something shows. Whole rows are searched, which covers Markdown and any new column.
create view shown_pictures as
select distinct (regexp_matches(content, '/api/v1/pictures/(?:small/)?([0-9a-f]+\.[a-z]+)', 'g'))[1] as name
from (
    select products::text from products
    union all select showcase::text from showcase
    union all select shop_identity::text from shop_identity
    union all select legal_pages::text from legal_pages
) as everything (content);
