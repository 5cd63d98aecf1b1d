CREATE TABLE public.copy (
    id integer NOT NULL,
    at timestamp(0) without time zone,
    amount numeric(8,2),
    note text
);
CREATE UNLOGGED TABLE public.ladle_mybk4jra0s2rgmh1 (
    id integer,
    at timestamp(0) without time zone,
    amount numeric(8,2),
    note text,
    ladle_attempt_0s2rgmh1 bigint,
    ladle_position_0s2rgmh1 bigint
)
WITH (autovacuum_enabled='false');
CREATE TABLE public.ladle_positions (
    position_id character varying(32) NOT NULL,
    target_table character varying(256) NOT NULL,
    position_name text NOT NULL,
    run_id character varying(64) NOT NULL,
    set_early integer NOT NULL,
    format_version integer NOT NULL,
    position_json text NOT NULL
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
INSERT INTO public.ladle_mybk4jra0s2rgmh1 VALUES (3, '2024-05-01 12:00:00', 3.00, NULL, 0, 1);
INSERT INTO public.ladle_positions VALUES ('8d740cd508faae78ad0e2d731b8df602', 'copy', 't', 'mybk4i27x80eqe8f', 0, 1, '{"version":1,"run":"mybk4i27x80eqe8f","job":"job","origin":"7c5922fe10f6cf8c","column":"at","from":"2024-05-01 12:00:00","inclusive":true,"last":"2024-05-01 12:00:00","identity":["id","at"],"seen":"p2Aq2IvsRshIKFZGncxMmg==","pending":"","open":[]}');
INSERT INTO public.ladle_runs VALUES ('mybk4i27x80eqe8f', 'outcome', 'copy', 'published', '2026-12-31T12:45:40Z', 1);
INSERT INTO public.ladle_runs VALUES ('mybk4jra0s2rgmh1', 'lease', 'copy', 'loads', '2026-12-31T12:45:42Z', 1);
INSERT INTO public.ladle_runs VALUES ('mybk4jra0s2rgmh1', 'started', 'copy', 'loads', '2026-12-31T12:45:42Z', 1);
ALTER TABLE ONLY public.copy
    ADD CONSTRAINT copy_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ladle_positions
    ADD CONSTRAINT ladle_positions_pkey PRIMARY KEY (position_id);
ALTER TABLE ONLY public.ladle_runs
    ADD CONSTRAINT ladle_runs_pkey PRIMARY KEY (run_id, entry);
