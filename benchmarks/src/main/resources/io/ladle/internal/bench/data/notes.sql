-- Rows of long text with commas, quotes and letters outside ASCII, and NULLs in every kind of
-- column. They hold no line break, backslash or empty string, which some peers cannot carry.
SELECT id,
  CASE WHEN a % 10 > 0 THEN 1 + a % 99991 END,
  TIMESTAMP '2015-01-01' + (e % 300000000) * INTERVAL '1 second',
  CASE WHEN b % 3 = 0 THEN DATE '2015-01-01' + (b % 3653)::int END,
  CASE WHEN c % 4 > 0 THEN (c % 2000000 - 1000000) * 0.01 END,
  (ARRAY['Müller, Zoë', 'O''Brien, Pat', '山田 太郎', 'Smith', 'Ann "Red" Lee', NULL, 'Åsa', 'Ng'])[1 + d % 8],
  concat('Re: ', words[1 + c % 64], ', "', words[1 + (c / 64) % 64], '" ', words[1 + (d / 8) % 64]),
  CASE WHEN e % 10 > 0 THEN (
    SELECT string_agg(format(
      (ARRAY['%s %s', '%s %s', '%s %s', '%s %s', '%s %s,', '%s, %s.', '%s "%s"', '%s''s %s'])[1 + r % 8],
      words[1 + (r / 8) % 64], words[1 + (r / 512) % 64]), ' ')
    FROM (
      SELECT (a + n * 48271) % 2147483647 * ((b + n * 69621) % 2147483629) % 2147483587 r
      FROM generate_series(1, CASE WHEN d % 101 = 0 THEN 600 ELSE 2 + (d / 101) % 66 END) n
      OFFSET 0) draws) END
FROM seeds, vocabulary
