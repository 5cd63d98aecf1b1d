package io.ladle.dialect.oracle.standin;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns one session's Oracle SQL into H2's, changing only what H2 does not understand. */
final class Translator {
  private static final String NOTHING = "SET @NOTHING = 0";
  private static final Pattern CREATE =
      Pattern.compile("^CREATE (TABLE|MATERIALIZED VIEW) (" + Sql.TABLE + ")");
  private static final Pattern MERGE = Pattern.compile("MERGE INTO (" + Sql.TABLE + ")");
  private static final Pattern SYNONYM =
      Pattern.compile("CREATE (PUBLIC )?SYNONYM (" + Sql.TABLE + ") FOR (" + Sql.TABLE + ")");
  private static final Pattern STORAGE =
      Pattern.compile(
          "(?<iot> ORGANIZATION INDEX)?(?: TABLESPACE (?<space>\\w+))?"
              + "(?: PARTITION BY HASH \\([^)]+\\)"
              + "(?: SUBPARTITION BY HASH \\([^)]+\\) SUBPARTITIONS (?<sub>\\d+))?"
              + " PARTITIONS (?<parts>\\d+))?$");
  private static final Pattern RESTART =
      Pattern.compile(
          "(ALTER TABLE "
              + Sql.TABLE
              + ") MODIFY \\(("
              + Sql.NAME
              + ") GENERATED AS IDENTITY"
              + " \\(START WITH (-?\\d+)(?: INCREMENT BY (?<step>-?\\d+))?[^()]*\\)\\)");
  private static final Pattern NEW_DEFAULT =
      Pattern.compile(
          "(?s)(ALTER TABLE " + Sql.TABLE + ") MODIFY \\((" + Sql.NAME + ") DEFAULT (.*)\\)");
  private static final Pattern ZONED_LITERAL =
      Pattern.compile("\\bTIMESTAMP (" + Sql.LITERAL + ")");
  private static final Pattern NUMBERED = Pattern.compile("\\bROWNUM " + Sql.NAME + " FROM \\(");

  private final Connection h2;
  private final Dictionary dictionary;
  private final List<String> denied;
  private final SessionSettings settings;
  private int tooNew;

  Translator(Connection h2, Properties properties) {
    this.h2 = h2;
    dictionary = new Dictionary(h2);
    settings = new SessionSettings(properties);
    denied = List.of(properties.getProperty("standin.denied", "").split(",", -1));
    tooNew = Integer.parseInt(properties.getProperty("standin.tooNew", "0"));
  }

  SessionSettings settings() {
    return settings;
  }

  String translate(String statement) throws SQLException {
    Sql sql = new Sql(statement);
    String text = sql.text();
    Strictness.check(text);
    checkAccess(text);
    if (text.startsWith("ALTER SESSION SET TIME_ZONE = ")) {
      return sql.reveal(text.replace("ALTER SESSION SET TIME_ZONE =", "SET TIME ZONE"));
    }
    if (text.equals("SET TRANSACTION READ ONLY")) {
      return "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SNAPSHOT";
    }
    if (text.matches("ALTER SESSION SET DDL_LOCK_TIMEOUT = \\d+")) {
      return text.replace("ALTER SESSION SET ", "SET @");
    }
    if (text.matches(
        "ALTER SESSION SET( NLS_\\w+ = " + Sql.LITERAL + ")+|SET CONSTRAINTS ALL IMMEDIATE")) {
      settings.alter(sql);
      return NOTHING;
    }
    Matcher restart = RESTART.matcher(text);
    if (restart.matches()) {
      String step = restart.group("step") == null ? "1" : restart.group("step");
      return sql.reveal(
          restart.replaceAll("$1 ALTER COLUMN $2 RESTART WITH $3 SET INCREMENT BY " + step));
    }
    Matcher newDefault = NEW_DEFAULT.matcher(text);
    if (newDefault.matches()) {
      return sql.reveal(newDefault.replaceAll("$1 ALTER COLUMN $2 SET DEFAULT $3"));
    }
    if (text.equals("SELECT DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER FROM DUAL")
        || text.equals("SELECT CURRENT_SCN FROM V$DATABASE")) {
      return "SELECT " + dictionary.takeSnapshot();
    }
    Matcher synonym = SYNONYM.matcher(text);
    if (synonym.matches()) {
      List<String> name = sql.table(synonym.group(2));
      String owner = synonym.group(1) == null ? name.get(0) : "PUBLIC";
      dictionary.addSynonym(owner, name.get(1), sql.table(synonym.group(3)));
      return NOTHING;
    }
    text = settings.translate(sql, text);
    text = expressions(sql, ColumnTypes.inCasts(definitions(sql, typeParameters(text))));
    return sql.reveal(new RowSources(sql, dictionary).translate(shuffleTies(text)));
  }

  private void checkAccess(String text) throws SQLException {
    if (denied.contains("DBMS_FLASHBACK") && text.contains("DBMS_FLASHBACK.")) {
      throw Ora.error(904, "invalid identifier");
    }
    for (String view : List.of("DBA_EXTENTS", "DBA_CONSTRAINTS", "V$DATABASE")) {
      if (denied.contains(view) && text.contains(view)) {
        throw Ora.error(942, "table or view does not exist");
      }
    }
    if (text.contains(" AS OF SCN ")) {
      if (denied.contains("FLASHBACK")
          || (denied.contains("FLASHBACK IN QUERIES") && text.contains(") AS OF SCN "))) {
        throw Ora.error(1031, "insufficient privileges");
      }
      if (tooNew > 0) {
        tooNew--;
        throw Ora.error(1466, "unable to read data - table definition has changed");
      }
    }
  }

  private String definitions(Sql sql, String text) throws SQLException {
    if (text.startsWith("CREATE USER ")) {
      return text.replaceAll("CREATE USER (\\S+).*", "CREATE SCHEMA $1");
    }
    if (text.startsWith("DROP TABLE ")) {
      return text.replaceAll(" PURGE$", "");
    }
    if (text.startsWith("ALTER TABLE ")) {
      return ColumnTypes.inDefinitions(text);
    }
    Matcher create = CREATE.matcher(text);
    Matcher storage = STORAGE.matcher(text);
    if (!create.find() || !storage.find()) {
      return text;
    }
    boolean table = create.group(1).equals("TABLE");
    // DDL commits before it runs.
    if (!h2.getAutoCommit()) {
      h2.commit();
    }
    dictionary.addTable(
        sql.table(create.group(2)),
        table ? (storage.group("iot") == null ? "HEAP" : "IOT") : "MVIEW",
        storage.group("space") == null ? "USERS" : storage.group("space"),
        storage.group("parts") == null ? 0 : Integer.parseInt(storage.group("parts")),
        storage.group("sub") == null ? 0 : Integer.parseInt(storage.group("sub")));
    String body = text.substring(create.end(), storage.start()).replace(") VIRTUAL", ")");
    return "CREATE TABLE "
        + create.group(2)
        + (body.startsWith(" AS ") ? body : ColumnTypes.inDefinitions(body));
  }

  /** H2 needs a type for a parameter that a MERGE selects, so each borrows its column's. */
  private static String typeParameters(String text) {
    Matcher merge = MERGE.matcher(text);
    return merge.lookingAt()
        ? text.replaceAll(
            "(?<=SELECT |, )\\? (" + Sql.NAME + ")",
            "COALESCE(?, (SELECT $1 FROM "
                + Matcher.quoteReplacement(merge.group(1))
                + " WHERE 1 = 0)) $1")
        : text;
  }

  private static String expressions(Sql sql, String text) {
    String zoned =
        ZONED_LITERAL
            .matcher(text)
            .replaceAll(
                literal ->
                    sql.reveal(literal.group(1)).matches(".* [+-]\\d\\d:\\d\\d'")
                        ? "TIMESTAMP WITH TIME ZONE $1"
                        : "$0");
    return zoned
        .replaceAll(
            "\\bINTERVAL (" + Sql.LITERAL + ") DAY\\(9\\) TO SECOND\\(9\\)", "TO_DSINTERVAL($1)")
        .replace("DBMS_LOB.GETLENGTH(", "LENGTH(")
        .replaceAll("DBMS_LOB\\.COMPARE\\((t\\.\"[^\"]+\"), (s\\.\"[^\"]+\")\\) <> 0", "$1 <> $2")
        .replaceAll("\\bTO_CHAR\\((" + Sql.TABLE + ")\\)", "VALUE_TO_CHAR($1)")
        .replaceAll("\\bXMLSERIALIZE\\(CONTENT (\\S+) AS CLOB\\)", "CAST($1 AS CLOB)")
        .replaceAll("\\bJSON_SERIALIZE\\((\\S+) RETURNING CLOB\\)", "CAST($1 AS CLOB)")
        .replaceAll("\\b(?:JSON\\(|XMLPARSE\\(CONTENT )([^()]+)\\)", "CAST($1 AS CLOB)")
        .replaceAll("\\bTO_CLOB\\(", "(")
        .replace("LTRIM(TO_CHAR(", "WITHOUT_YEAR_ZERO(TO_CHAR(")
        .replace("EMPTY_BLOB()", "X''")
        .replaceAll(
            "\\bFROM DUAL CONNECT BY LEVEL <= (\\d+)",
            "FROM (SELECT X AS LEVEL FROM SYSTEM_RANGE(1, $1))");
  }

  /**
   * Oracle may give rows that tie in another order each time, where H2 never does. Without this,
   * pages under an order that is not total would still fit together.
   */
  private static String shuffleTies(String text) {
    Matcher numbered = NUMBERED.matcher(text);
    if (!numbered.find()) {
      return text;
    }
    int end = Sql.closing(text, numbered.end());
    String order = Sql.level(text, end).contains(" ORDER BY ") ? ", RAND()" : " ORDER BY RAND()";
    return text.substring(0, end) + order + text.substring(end);
  }
}
