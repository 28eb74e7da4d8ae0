-- KEYS   a sale's hash for each second
-- Reply  for each second a JSON array of the reports on it
local seconds = {}
for i, key in ipairs(KEYS) do
  seconds[i] = '[' .. table.concat(redis.call('HVALS', key), ',') .. ']'
end
return seconds
