package io.ladle.internal.sqoop;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Sqoop's flags, by tool. A name that ends in = takes a value. */
final class Flags {
  private static final String COMMON =
      "connect= connection-manager= connection-param-file= driver= username= password= password-file= password-alias= P hadoop-mapred-home= hadoop-home= skip-dist-cache temporary-rootdir= metadata-transaction-isolation-level= throw-on-error relaxed-isolation oracle-escaping-disabled= ";
  private static final String IMPORT =
      "direct warehouse-dir= as-textfile as-sequencefile as-avrodatafile as-parquetfile num-mappers= mapreduce-job-name= compress compression-codec= direct-split-size= inline-lob-limit= fetch-size= autoreset-to-one-mapper jar-file= ";
  private static final String ONE_TABLE =
      "table= columns= split-by= split-limit= where= append delete-target-dir target-dir= query= boundary-query= merge-key= incremental= check-column= last-value= ";
  private static final String VALIDATION =
      "validate validator= validation-threshold= validation-failurehandler= ";
  private static final String TEXT =
      "fields-terminated-by= lines-terminated-by= enclosed-by= optionally-enclosed-by= escaped-by= mysql-delimiters input-fields-terminated-by= input-lines-terminated-by= input-enclosed-by= input-optionally-enclosed-by= input-escaped-by= ";
  private static final String CODE =
      "outdir= bindir= package-name= class-name= null-string= null-non-string= input-null-string= input-null-non-string= map-column-java= escape-mapping-column-names= hive-drop-import-delims hive-delims-replacement= ";
  private static final String EXPORT =
      "table= export-dir= columns= num-mappers= mapreduce-job-name= direct batch update-key= update-mode= staging-table= clear-staging-table jar-file= ";
  private static final String HIVE =
      "hive-home= hive-database= hive-overwrite create-hive-table hive-partition-key= hive-partition-value= map-column-hive= ";
  private static final String HIVE_TABLE = "hive-table= external-table-dir= ";
  private static final String HCATALOG =
      "hcatalog-table= hcatalog-database= hcatalog-home= hcatalog-partition-keys= hcatalog-partition-values= hive-home= hive-partition-key= hive-partition-value= map-column-hive= ";
  private static final String HCATALOG_IMPORT =
      "create-hcatalog-table drop-and-create-hcatalog-table hcatalog-storage-stanza= ";
  private static final String EVERY_TOOL = "help verbose print-job plugins= ";

  static final ImmutableMap<String, String> BY_TOOL =
      ImmutableMap.<String, String>builder()
          .put(
              "import",
              COMMON
                  + IMPORT
                  + ONE_TABLE
                  + VALIDATION
                  + TEXT
                  + CODE
                  + "hive-import "
                  + HIVE
                  + HIVE_TABLE
                  + HCATALOG
                  + HCATALOG_IMPORT)
          .put(
              "import-all-tables",
              COMMON + IMPORT + TEXT + CODE + HIVE + "hive-import exclude-tables=")
          .put("export", COMMON + EXPORT + VALIDATION + TEXT + CODE + HCATALOG)
          .put("create-hive-table", COMMON + TEXT + CODE + HIVE + HIVE_TABLE + "table=")
          .put("eval", COMMON + "query=")
          .put("list-tables", COMMON)
          .put("list-databases", COMMON)
          .put("job", "create= delete= exec= show= list meta-connect=")
          .put(
              "merge",
              "new-data= onto= target-dir= merge-key= class-name= jar-file= columns= "
                  + TEXT
                  + "null-string= null-non-string=")
          .put("codegen", COMMON + TEXT + CODE + "table= query=")
          .put("version", "")
          .put("help", "")
          .buildOrThrow();

  private static final Map<String, String> SHORT =
      Map.of("m", "num-mappers", "z", "compress", "e", "query");

  /** What Ladle does not do, by the start of the flag's name, with the nearest way. */
  private static final ImmutableMap<String, String> REFUSED =
      ImmutableMap.of(
          "(hbase-.*|column-family)",
              "Ladle has no HBase sink. Import to files, and load them with HBase's ImportTsv",
          "accumulo-.*",
              "Ladle has no Accumulo sink. Import to files, and use Accumulo's bulk import",
          "call", "Ladle loads tables. Export to one, and call the procedure with \"sqoop eval\"");

  private Flags() {}

  /** A tool's flags, and for each whether it takes a value. */
  static Map<String, Boolean> of(String tool) {
    Map<String, Boolean> flags = new TreeMap<>();
    for (String flag : Splitter.on(' ').omitEmptyStrings().split(EVERY_TOOL + BY_TOOL.get(tool))) {
      flags.put(flag.replace("=", ""), flag.endsWith("="));
    }
    return flags;
  }

  static String longName(String name) {
    return SHORT.getOrDefault(name, name);
  }

  /** The nearest way to do what a flag asks, if it is one that Ladle refuses. */
  static Optional<String> refusal(String name) {
    return REFUSED.entrySet().stream()
        .filter(entry -> name.matches(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
