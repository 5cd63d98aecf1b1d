-- The ids are skewed, as real ones often are: 95% of them lie at the low end of the range.
CREATE TABLE IF NOT EXISTS orders (
  id BIGINT PRIMARY KEY,
  customer VARCHAR(40) NOT NULL,
  email VARCHAR(60),
  total DECIMAL(10, 2) NOT NULL,
  placed TIMESTAMP(6) NOT NULL,
  shipped BOOLEAN NOT NULL
) AS
SELECT
  CASE WHEN x <= 47500 THEN x ELSE x * 1000 END,
  (ARRAY['Zoë''s Bikes', 'North, South & Co', 'Café Central', 'The "Corner" Shop'])[MOD(x, 4) + 1],
  CASE WHEN MOD(x, 3) > 0 THEN 'buyer' || MOD(x, 977) || '@example.com' END,
  MOD(x * 7919, 100000) / 100.0,
  DATEADD(MICROSECOND, x * 601234567, TIMESTAMP '2025-01-01 00:00:00'),
  MOD(x, 10) > 0
FROM SYSTEM_RANGE(1, 50000);
