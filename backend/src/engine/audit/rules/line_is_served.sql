-- Nobody waits while units that fit them are on open sale, or after the line has closed.
select sales.id as sale_id,
    format('variant %s has %s free units and %s waiters (counted as %s), the smallest wanting %s',
        variants.id, free, coalesce(waiting, 0), waiters, smallest) as detail
from variants join sales on sales.id = variants.sale_id left join (
    select variant_id, count(*) as waiting, min(quantity) as smallest
    from purchases where status = 'waiting' group by variant_id
) as line on variant_id = variants.id
where ($1::uuid is null or sales.id = $1) and (
    waiters <> coalesce(waiting, 0)
    or line_closed and waiting > 0
    or smallest <= free and not line_due and line_ended_in is null and (mode = 'first_come' or drawn_at is not null))
