-- What both tables are made from: five pseudo-random numbers for each id, and 64 words.
WITH seeds AS (
  SELECT id,
    ((id * 1103515245 + 48271) % 2147483647) * ((id * 48271 + 1103515245) % 2147483629) % 2147483587 a,
    ((id * 1664525017 + 69621) % 2147483647) * ((id * 69621 + 1664525017) % 2147483629) % 2147483587 b,
    ((id * 1220703125 + 16807) % 2147483647) * ((id * 16807 + 1220703125) % 2147483629) % 2147483587 c,
    ((id * 742938285 + 39373) % 2147483647) * ((id * 39373 + 742938285) % 2147483629) % 2147483587 d,
    ((id * 950706376 + 40692) % 2147483647) * ((id * 40692 + 950706376) % 2147483629) % 2147483587 e
  FROM generate_series(:first::bigint, :last) g (id) OFFSET 0
), vocabulary AS (
  SELECT ARRAY[
    'furiously', 'quickly', 'carefully', 'blithely', 'slyly', 'fluffily', 'final', 'regular',
    'special', 'pending', 'ironic', 'express', 'bold', 'even', 'silent', 'unusual', 'packages',
    'requests', 'accounts', 'deposits', 'foxes', 'ideas', 'theodolites', 'pinto', 'beans',
    'instructions', 'dependencies', 'excuses', 'platelets', 'asymptotes', 'courts', 'dolphins',
    'sleep', 'wake', 'are', 'cajole', 'haggle', 'nag', 'use', 'boost', 'affix', 'detect',
    'integrate', 'about', 'above', 'across', 'after', 'against', 'along', 'among', 'around',
    'at', 'the', 'to', 'with', 'beside', 'dazzle', 'doze.', 'nod!', 'frets;', 'sauternes',
    'warthogs', 'dinos', 'Tiresias'
  ] words
)
