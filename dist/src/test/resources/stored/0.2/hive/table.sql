CREATE EXTERNAL TABLE DB.`t`(
  `k` string, 
  `n` string)
ROW FORMAT SERDE 
  'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe' 
STORED AS INPUTFORMAT 
  'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat' 
OUTPUTFORMAT 
  'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat'
LOCATION
  'file:@DIR@/t'
TBLPROPERTIES (
  'external.table.purge'='true', 
  'ladle.run'='mybkom460j8nmvzj', 
  'transient_lastDdlTime'='1798722083')
