SET time_zone='+00:00';
CREATE TABLE all_types (id int PRIMARY KEY, c_tiny1 tinyint(1), c_bit bit(1), c_small smallint, c_uint int unsigned, c_big bigint, c_float float, c_double double, c_dec decimal(20,10), c_char char(5), c_varchar varchar(40), c_text text, c_enum enum('a','b'), c_date date, c_time time(6), c_dt datetime(6), c_ts timestamp(6) NULL, c_year year, c_varbin varbinary(10), c_blob blob);
INSERT INTO all_types VALUES (1,1,1,1,2,3,1.5,2.25,12.5,'ab','abc','text','a','2024-02-29','12:34:56','2024-02-29 12:34:56','2024-02-29 12:34:56',2024,x'00ff10',x'00ff10'),
(2,0,0,-32768,4294967295,9223372036854775807,1e10,1e-7,0.0000000001,'','','','b','1000-01-01','23:59:59.123456','2024-02-29 12:34:56.123456','1970-01-01 00:00:01.5',1901,'',''),
(3,5,1,0,0,0,0,0,0,'x','x','x','a','1582-10-15','00:00:00','9999-12-31 23:59:59','2000-01-01 00:00:00',2000,x'2c0a',x'2c0a');
INSERT INTO all_types (id) VALUES (4);
INSERT INTO all_types (id,c_varchar) VALUES (10,'plain');
INSERT INTO all_types (id,c_varchar) VALUES (11,'a,b');
INSERT INTO all_types (id,c_varchar) VALUES (12,'line1\nline2');
INSERT INTO all_types (id,c_varchar) VALUES (13,'cr\rlf\r\n');
INSERT INTO all_types (id,c_varchar) VALUES (14,'say "hi"');
INSERT INTO all_types (id,c_varchar) VALUES (15,'it''s');
INSERT INTO all_types (id,c_varchar) VALUES (16,'back\\slash');
INSERT INTO all_types (id,c_varchar) VALUES (17,'tab\there');
INSERT INTO all_types (id,c_varchar) VALUES (18,0x63746c0161);
INSERT INTO all_types (id,c_varchar) VALUES (19,'');
INSERT INTO all_types (id,c_varchar) VALUES (20,'null');
INSERT INTO all_types (id,c_varchar) VALUES (21,'\\N');
INSERT INTO all_types (id,c_varchar) VALUES (22,' pad ');
INSERT INTO all_types (id,c_varchar) VALUES (23,'é中😀');
CREATE TABLE people (id int PRIMARY KEY, name varchar(20), pay decimal(8,2), born date, seen datetime(6));
INSERT INTO people VALUES (1,'Ann',10.5,'1990-01-31','2024-01-01 10:00:00'), (2,'Bob',NULL,'1985-07-01','2024-07-02 11:00:00.25'), (3,NULL,0,NULL,'2024-01-03 12:00:00'), (4,'Dee',-3.25,'2000-02-29','2024-01-04 00:00:00'), (5,'',99,'1969-12-31','2024-01-05 00:00:00'), (6,'Fay',6,'1970-01-01','2024-01-06 00:00:00'), (7,'Gus',7,'1970-01-02','2024-01-07 00:00:00'), (8,'Hal',8,'1970-01-03','2024-01-08 00:00:00');
CREATE TABLE notes (person int, note varchar(20));
INSERT INTO notes VALUES (1,'one'), (2,'two'), (NULL,'nobody'), (8,'eight');
