CREATE TABLE all_types (id int PRIMARY KEY, c_bool boolean, c_small smallint, c_int int, c_big bigint, c_real real, c_double double precision, c_dec numeric(20,10), c_char char(5), c_varchar varchar(40), c_text text, c_date date, c_time time, c_ts timestamp, c_tstz timestamptz, c_bytes bytea);
INSERT INTO all_types VALUES (1,true,1,2,3,1.5,2.25,12.5,'ab','abc','text','2024-02-29','12:34:56','2024-02-29 12:34:56','2024-02-29 12:34:56+02','\x00ff10'),
(2,false,-32768,-2147483648,9223372036854775807,1e10,1e-7,0.0000000001,'','','','0001-01-01','23:59:59.123456','2024-02-29 12:34:56.123456','1969-12-31 23:59:59.5+00','\x'),
(3,true,0,0,0,'NaN','-Infinity',0,'x','x','x','1582-10-10','00:00:00','9999-12-31 23:59:59','2000-01-01 00:00:00+00','\x2c0a');
INSERT INTO all_types (id) VALUES (4);
INSERT INTO all_types (id,c_varchar) VALUES (10,E'plain');
INSERT INTO all_types (id,c_varchar) VALUES (11,E'a,b');
INSERT INTO all_types (id,c_varchar) VALUES (12,E'line1\nline2');
INSERT INTO all_types (id,c_varchar) VALUES (13,E'cr\rlf\r\n');
INSERT INTO all_types (id,c_varchar) VALUES (14,E'say "hi"');
INSERT INTO all_types (id,c_varchar) VALUES (15,E'it''s');
INSERT INTO all_types (id,c_varchar) VALUES (16,E'back\\slash');
INSERT INTO all_types (id,c_varchar) VALUES (17,E'tab\there');
INSERT INTO all_types (id,c_varchar) VALUES (18,E'ctl\001a');
INSERT INTO all_types (id,c_varchar) VALUES (19,E'');
INSERT INTO all_types (id,c_varchar) VALUES (20,E'null');
INSERT INTO all_types (id,c_varchar) VALUES (21,E'\\N');
INSERT INTO all_types (id,c_varchar) VALUES (22,E' pad ');
INSERT INTO all_types (id,c_varchar) VALUES (23,E'é中😀');
CREATE TABLE modern (id int PRIMARY KEY, u uuid, j jsonb, a int[], i interval);
INSERT INTO modern VALUES (1,'00000000-0000-0000-0000-000000000001','{"a":1}','{1,2}','1 day');
CREATE TABLE people (id int PRIMARY KEY, name varchar(20), pay decimal(8,2), born date, seen timestamp);
INSERT INTO people VALUES (1,'Ann',10.5,'1990-01-31','2024-01-01 10:00:00'), (2,'Bob',NULL,'1985-07-01','2024-07-02 11:00:00.25'), (3,NULL,0,NULL,'2024-01-03 12:00:00'), (4,'Dee',-3.25,'2000-02-29','2024-01-04 00:00:00'), (5,'',99,'1969-12-31','2024-01-05 00:00:00'), (6,'Fay',6,'1970-01-01','2024-01-06 00:00:00'), (7,'Gus',7,'1970-01-02','2024-01-07 00:00:00'), (8,'Hal',8,'1970-01-03','2024-01-08 00:00:00');
CREATE TABLE notes (person int, note varchar(20));
INSERT INTO notes VALUES (1,'one'), (2,'two'), (NULL,'nobody'), (8,'eight');
CREATE SCHEMA other;
CREATE TABLE other.odd (id int PRIMARY KEY, "first name" text, "2nd" int, "class" text, "a-b" int, "_u" int);
INSERT INTO other.odd VALUES (1,'x',2,'y',3,4);
CREATE VIEW other.plain AS SELECT * FROM all_types WHERE id IN (1,4,10,23);
