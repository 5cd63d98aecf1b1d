CREATE TABLE public.ladle_mybl18g0wxd32xrn (
    id integer NOT NULL,
    at timestamp(0) without time zone,
    amount numeric(8,2),
    note text
)
WITH (autovacuum_enabled='false');
COMMENT ON TABLE public.ladle_mybl18g0wxd32xrn IS 'Ladle''s hidden table, version 1: loads copy';
