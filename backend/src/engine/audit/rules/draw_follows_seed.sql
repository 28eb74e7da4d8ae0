-- Each entry's place comes from the seed, each buyer entered once, and nobody won before the draw.
select sale_id, format('purchase %s does not follow from the draw', id) as detail
from (
    select sale_id, purchases.id, ticket, status, draw_seed, drawn_at,
        count(*) filter (where ticket < '\x01') over (partition by sale_id, buyer_id) as entries
    from purchases join sales on sales.id = sale_id
    where mode <> 'first_come' and purchases.version > 0 and ($1::uuid is null or sale_id = $1)
) as entered
where status = 'won' and drawn_at is null
    or ticket < '\x01' and (entries > 1 or substring(ticket from 2)
        <> substring(sha256(convert_to(draw_seed || ':' || sale_id || '_' || id, 'UTF8')) for 17))
