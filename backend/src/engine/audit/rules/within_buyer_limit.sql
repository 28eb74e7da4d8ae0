-- No buyer has more units, in orders and in line together, than the sale has ever allowed.
select sale_id, format('buyer %s has %s units, over the limit of %s', buyer_id, units, widest_limit) as detail
from (
    select sale_id, buyer_id, sum(quantity) as units
    from (
        select sale_id, buyer_id, quantity from orders where holds
        union all
        select sale_id, buyer_id, quantity from purchases where status = 'waiting'
    ) as claims
    where $1::uuid is null or sale_id = $1
    group by sale_id, buyer_id
) as buyers join sales on sales.id = sale_id
where units > widest_limit
