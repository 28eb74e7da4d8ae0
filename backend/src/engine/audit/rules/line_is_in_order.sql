-- Nobody has won from the line ahead of a waiter who was before them and wanted no more.
select sale_id, format('purchase %s won ahead of an earlier waiter', id) as detail
from (
    select sale_id, id, status, quantity,
        min(quantity) filter (where status = 'waiting') over (partition by variant_id order by ticket) as smallest_ahead
    from purchases
    where ticket is not null and status in ('waiting', 'won') and version > 0 and ($1::uuid is null or sale_id = $1)
) as line
where status = 'won' and smallest_ahead <= quantity
