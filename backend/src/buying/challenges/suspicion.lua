-- Counts requests for passes by address. An address's window opens with its first request.
--
-- KEYS   for each request, its address's hash: 'requests', and a field for each buyer seen
-- ARGV   the buyers and the requests that are still usual, the window in milliseconds, then the
--        buyer of each request
-- Reply  for each request, 1 if its address is past either number, else 0
local usual_buyers, usual_requests, verdicts = tonumber(ARGV[1]), tonumber(ARGV[2]), {}
for i, key in ipairs(KEYS) do
  local requests = redis.call('HINCRBY', key, 'requests', 1)
  if requests == 1 then redis.call('PEXPIRE', key, ARGV[3]) end
  local buyers = redis.call('HLEN', key) - 1
  if buyers <= usual_buyers then buyers = buyers + redis.call('HSET', key, ARGV[i + 3], 1) end
  verdicts[i] = (buyers > usual_buyers or requests > usual_requests) and 1 or 0
end
return verdicts
