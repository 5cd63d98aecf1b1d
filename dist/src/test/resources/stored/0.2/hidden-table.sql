CREATE TABLE public.ladle_mybkchtfydigw262 (
    id integer NOT NULL,
    at timestamp(0) without time zone,
    amount numeric(8,2),
    note text
)
WITH (autovacuum_enabled='false');
COMMENT ON TABLE public.ladle_mybkchtfydigw262 IS 'Ladle''s hidden table, version 1: loads copy';
