-- Rows in the manner of TPC-H's lineitem: mostly numbers, dates and short codes.
SELECT id, (id - 1) / 4 + 1, 1 + a % 200000, 1 + b % 10000, 1 + (id - 1) % 4,
  1 + (a / 200000) % 50,
  (1 + (a / 200000) % 50) * (90000 + a % 110001) * 0.01,
  ((b / 10000) % 11) * 0.01,
  ((b / 110000) % 9) * 0.01,
  (ARRAY['A', 'N', 'R', 'N'])[1 + (b / 990000) % 4],
  (ARRAY['O', 'F'])[1 + (b / 3960000) % 2],
  DATE '1992-01-02' + (e % 2526)::int,
  DATE '1992-01-02' + (e % 2526 + (e / 2526) % 61 - 30)::int,
  DATE '1992-01-02' + (e % 2526 + 1 + (e / 154086) % 30)::int,
  (ARRAY['DELIVER IN PERSON', 'COLLECT COD', 'NONE', 'TAKE BACK RETURN'])[1 + (e / 4622580) % 4],
  (ARRAY['REG AIR', 'AIR', 'RAIL', 'SHIP', 'TRUCK', 'MAIL', 'FOB'])[1 + (d / 139264) % 7],
  rtrim(left(
    concat_ws(' ', words[1 + c % 64], words[1 + (c / 64) % 64], words[1 + (c / 4096) % 64],
      words[1 + (c / 262144) % 64], words[1 + d % 64], words[1 + (d / 64) % 64]),
    (10 + (d / 4096) % 34)::int))
FROM seeds, vocabulary
