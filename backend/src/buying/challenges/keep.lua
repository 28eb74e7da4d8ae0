-- KEYS   one for each new challenge
-- ARGV   their lifetime in milliseconds, then the answer of each
for i, key in ipairs(KEYS) do
  redis.call('SET', key, ARGV[i + 1], 'PX', ARGV[1])
end
