-- Never oversold, never undersold: every unit is free or in exactly one order that holds it.
select variants.sale_id,
    format('variant %s has %s units, but %s are free and %s in orders; %s are counted unpaid and %s are',
        variants.id, total_stock, free, coalesce(held, 0), unpaid, coalesce(held_unpaid, 0)) as detail
from variants left join (
    select variant_id, sum(quantity) filter (where holds) as held,
        sum(quantity) filter (where status = 'unpaid') as held_unpaid
    from orders where $1::uuid is null or sale_id = $1 group by variant_id
) as sold on variant_id = variants.id
where ($1 is null or variants.sale_id = $1)
    and (free < 0 or free + coalesce(held, 0) <> total_stock or unpaid <> coalesce(held_unpaid, 0))
