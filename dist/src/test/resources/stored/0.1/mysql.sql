CREATE TABLE `copy` (
  `id` int NOT NULL,
  `at` datetime DEFAULT NULL,
  `amount` decimal(8,2) DEFAULT NULL,
  `note` text COLLATE utf8mb4_unicode_ci,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO copy VALUES ('1', '2024-05-01 12:00:00', '-1.50', '');
INSERT INTO copy VALUES ('2', '2024-05-01 12:00:00', NULL, 'Zoë');
CREATE TABLE `ladle_positions` (
  `position_id` varchar(32) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `target_table` varchar(256) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  `position_name` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  `run_id` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  `set_early` int NOT NULL,
  `format_version` int NOT NULL,
  `position_json` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  PRIMARY KEY (`position_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci ROW_FORMAT=DYNAMIC;
INSERT INTO ladle_positions VALUES ('8d740cd508faae78ad0e2d731b8df602', 'copy', 't', 'mybk4okh4jkpz51u', '0', '1', '{"version":1,"run":"mybk4okh4jkpz51u","job":"job","origin":"311620343517eb65","column":"at","from":"2024-05-01 12:00:00","inclusive":true,"last":"2024-05-01 12:00:00","identity":["id","at"],"seen":"p2Aq2IvsRshIKFZGncxMmg==","pending":"","open":[]}');
CREATE TABLE `ladle_runs` (
  `run_id` varchar(32) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `entry` varchar(16) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `target_table` varchar(256) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  `detail` varchar(16) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  `written_at` varchar(32) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  `format_version` int NOT NULL,
  PRIMARY KEY (`run_id`,`entry`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci ROW_FORMAT=DYNAMIC;
INSERT INTO ladle_runs VALUES ('mybk4okh4jkpz51u', 'outcome', 'copy', 'published', '2026-12-31T12:45:50Z', '1');
