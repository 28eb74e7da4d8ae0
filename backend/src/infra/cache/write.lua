-- KEYS   cache entries
-- ARGV   their lifetime in milliseconds, then a value for each
for i, key in ipairs(KEYS) do
  redis.call('SET', key, ARGV[i + 1], 'PX', ARGV[1])
end
