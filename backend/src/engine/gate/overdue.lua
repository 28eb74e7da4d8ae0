-- Looks through the next stretch of the pending purchases. All nodes share the cursor.
--
-- ARGV   how many milliseconds make a purchase overdue, about how many to look at
-- Reply  the overdue entries, packed
local cursor = redis.call('HGET', STATE, 'sweep_cursor') or '0'
local page = redis.call('HSCAN', PENDING, cursor, 'COUNT', ARGV[2])
if page[1] ~= cursor then redis.call('HSET', STATE, 'sweep_cursor', page[1]) end
local before, overdue = now_ms() - ARGV[1], {}
for i = 2, #page[2], 2 do
  if time_of(sub(page[2][i], ID + 1)) < before then
    overdue[#overdue + 1] = page[2][i]
  end
end
return table.concat(overdue)
