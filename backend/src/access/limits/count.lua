-- Counts one request for each key. A caller's window opens with their first request.
--
-- KEYS   one counter per request; a key may repeat
-- ARGV   the requests allowed in a window, the window in milliseconds
-- Reply  for each request, 0 if it is allowed, else the milliseconds left of the window
local allowed, waits = tonumber(ARGV[1]), {}
for i, key in ipairs(KEYS) do
  waits[i] = 0
  if not redis.call('SET', key, '1', 'NX', 'PX', ARGV[2]) and redis.call('INCR', key) > allowed then
    waits[i] = math.max(redis.call('PTTL', key), 1)
  end
end
return waits
