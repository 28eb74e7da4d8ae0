-- An excluded purchase holds nothing, and an entry that lost by exclusion is still ranked and marked.
select sale_id, format('purchase %s was excluded, but %s', id,
       case when holds then 'still waits or holds units' else 'the public record does not show it' end) as detail
from purchases
where version > 0 and ($1::uuid is null or sale_id = $1) and (
    excluded is not null and holds
    or excluded = 'before_draw' and ticket is null
    or reason = 'excluded' and ticket is not null and excluded is null)
