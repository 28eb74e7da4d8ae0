-- Run twice, it finds the challenges gone, which lets nobody through.
--
-- KEYS   one for each guess; a key may repeat
-- Reply  for each guess the challenge's answer, or 0 if it is gone
local answers = {}
for i, key in ipairs(KEYS) do
  answers[i] = tonumber(redis.call('GETDEL', key) or 0)
end
return answers
