CREATE TABLE public.copy (
    id integer NOT NULL,
    at timestamp(0) without time zone,
    amount numeric(8,2),
    note text
);
CREATE TABLE public.ladle_runs (
    run_id character varying(32) NOT NULL,
    entry character varying(16) NOT NULL,
    target_table character varying(256) NOT NULL,
    detail character varying(16) NOT NULL,
    written_at character varying(32) NOT NULL,
    format_version integer NOT NULL
);
INSERT INTO public.copy VALUES (1, '2024-05-01 12:00:00', -1.50, '');
INSERT INTO public.copy VALUES (2, '2024-05-01 12:00:00', NULL, 'Zoë');
INSERT INTO public.ladle_runs VALUES ('mybl0tuwnkh0nkj3', 'outcome', 'copy', 'published', '2026-12-31T13:10:50Z', 1);
ALTER TABLE ONLY public.copy
    ADD CONSTRAINT copy_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ladle_runs
    ADD CONSTRAINT ladle_runs_pkey PRIMARY KEY (run_id, entry);
