-- ARGV   variants
-- Reply  nothing if the gate has not caught up; else free, reserved, unpaid and waiters for each
if redis.call('HGET', STATE, 'ready') ~= '1' then return {} end
local counts = {}
for _, variant in ipairs(ARGV) do
  local fields = { 'free:' .. variant, 'reserved:' .. variant, 'unpaid:' .. variant, 'waiters:' .. variant }
  for _, count in ipairs(redis.call('HMGET', STATE, unpack(fields))) do
    counts[#counts + 1] = tonumber(count or 0)
  end
end
return counts
