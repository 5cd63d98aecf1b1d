CREATE TABLE public.copy (
    "ID" integer NOT NULL,
    "AMOUNT" numeric(8,2),
    "NOTE" text
);
CREATE TABLE public.ladle_runs (
    run_id character varying(32) NOT NULL,
    entry character varying(16) NOT NULL,
    target_table character varying(256) NOT NULL,
    detail character varying(16) NOT NULL,
    written_at character varying(32) NOT NULL,
    format_version integer NOT NULL
);
INSERT INTO public.copy VALUES (1, -1.50, 'a');
INSERT INTO public.copy VALUES (2, 3.00, 'b');
INSERT INTO public.ladle_runs VALUES ('6f5a6034e770acbfb3f797e6a7eb7948', 'turn', 'copy', 'loads', '2026-12-31T21:07:16Z', 1);
INSERT INTO public.ladle_runs VALUES ('myc21k9h5thokppj', 'outcome', 'copy', 'published', '2026-12-31T21:07:17Z', 1);
INSERT INTO public.ladle_runs VALUES ('d5d9ed40508521b4730c5947efd1302d', 'column', 'copy', '6c752e7e6d20d6a9', '2026-12-31T21:07:17Z', 1);
INSERT INTO public.ladle_runs VALUES ('6a29532820f507e0c433f5f42c1e31f2', 'column', 'copy', '6c752e7e6d20d6a9', '2026-12-31T21:07:17Z', 1);
INSERT INTO public.ladle_runs VALUES ('525c95e66250b02b1d07e0184a0c4e49', 'column', 'copy', '6c752e7e6d20d6a9', '2026-12-31T21:07:17Z', 1);
ALTER TABLE ONLY public.copy
    ADD CONSTRAINT copy_pkey PRIMARY KEY ("ID");
ALTER TABLE ONLY public.ladle_runs
    ADD CONSTRAINT ladle_runs_pkey PRIMARY KEY (run_id, entry);
