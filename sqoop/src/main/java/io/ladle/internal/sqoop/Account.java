package io.ladle.internal.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.Risk;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.Dialects;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.TableNames;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.spec.Literals;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The flags that say how to reach the database and the cluster, as parts of a job. */
final class Account {
  private static final int MOST_PASSWORD_BYTES = 1 << 16;
  private static final String PRINTED_PASSWORD = "${env:SQOOP_PASSWORD}";

  private final Session session;
  private final Arguments arguments;
  private final Map<String, String> hadoop = new LinkedHashMap<>();
  private final Map<String, Object> keys = new LinkedHashMap<>();

  Account(Session session, Arguments arguments) throws IOException {
    this.session = session;
    this.arguments = arguments;
    readProperties();
    if (arguments.tool().equals("merge")) {
      return;
    }
    keys.put("type", "jdbc");
    keys.put("url", arguments.require("connect"));
    arguments.find("username").ifPresent(user -> keys.put("user", user));
    password().ifPresent(password -> keys.put("password", password));
    if (arguments.has("connection-param-file")) {
      Properties properties = new Properties();
      try (Reader file =
          Files.newBufferedReader(Path.of(arguments.require("connection-param-file")))) {
        properties.load(file);
      }
      keys.put("properties", new TreeMap<>(Maps.fromProperties(properties)));
    }
    for (String word : arguments.rest()) {
      if (word.matches("(?s)--where(=.*)?|-w.*|--?boolean-(true|false)-string(=.*)?")) {
        throw new InvalidJobException(
            "--",
            "Ladle runs no direct tool, so it would move other rows or values without this; pick rows with --where before the --, and spell booleans with --query");
      }
    }
    if (arguments.rest().stream()
        .anyMatch(word -> word.startsWith("-") && !word.matches("--?schema(=.*)?"))) {
      session.warn(
          "of the arguments after --, only --schema is used: the others were for Sqoop's direct tools");
    }
  }

  private void readProperties() throws IOException {
    for (Map.Entry<String, String> property : arguments.properties().entrySet()) {
      String value = property.getValue();
      switch (property.getKey()) {
        case "-conf" -> {
          Configuration file = new Configuration(false);
          file.addResource(Files.newInputStream(Path.of(value)), value);
          file.forEach(entry -> hadoop.putIfAbsent(entry.getKey(), entry.getValue()));
        }
        case "-fs" -> hadoop.put("fs.defaultFS", value.equals("local") ? "file:///" : value);
        case "-jt" ->
            hadoop.put(
                value.equals("local") ? "mapreduce.framework.name" : "yarn.resourcemanager.address",
                value);
        case "-libjars", "-files", "-archives" ->
            session.warn(
                property.getKey()
                    + " is not used: a job brings its own jars, and a driver goes in plugins/");
        default -> hadoop.put(property.getKey(), value);
      }
    }
    if (arguments.tool().matches("import.*|export|merge")) {
      SqoopProperties.check(hadoop);
    }
  }

  private Optional<String> password() throws IOException {
    arguments.atMostOne("password", "P", "password-file", "password-alias");
    if (arguments.has("password-file")) {
      org.apache.hadoop.fs.Path file =
          new org.apache.hadoop.fs.Path(arguments.require("password-file"));
      try (InputStream in = file.getFileSystem(configuration()).open(file)) {
        return Optional.of(new String(in.readNBytes(MOST_PASSWORD_BYTES), UTF_8));
      }
    }
    if (arguments.has("password-alias")) {
      char[] found =
          configuration().getPasswordFromCredentialProviders(arguments.require("password-alias"));
      if (found == null) {
        throw new InvalidJobException(
            "--password-alias",
            "no credential provider holds it; name one with -D hadoop.security.credential.provider.path");
      }
      return Optional.of(new String(found));
    }
    return arguments.has("P") ? Optional.of(prompt()) : arguments.find("password");
  }

  private static String prompt() throws IOException {
    Optional<Console> console = Optional.ofNullable(System.console());
    String typed =
        console.isEmpty()
            ? new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine()
            : console
                .map(found -> found.readPassword("Enter password: "))
                .map(String::new)
                .orElse(null);
    if (typed == null) {
      throw new InvalidJobException(
          "-P", "no password was typed; in a script, use --password-file");
    }
    return typed;
  }

  Configuration configuration() {
    return session.engine().setting(hadoop).hadoop();
  }

  Optional<String> property(String name) {
    return Optional.ofNullable(hadoop.get(name));
  }

  boolean allows(Risk risk) {
    return configuration().getTrimmedStringCollection("ladle.allow").stream()
        .anyMatch(risk.spelling()::equalsIgnoreCase);
  }

  /** The zone whose wall clock Sqoop's files show: the JVM's, which for Oracle it sets itself. */
  ZoneId zone() {
    return String.valueOf(keys.get("url")).startsWith("jdbc:oracle:")
        ? ZoneId.of(property("oracle.sessionTimeZone").orElse("GMT"))
        : ZoneId.systemDefault();
  }

  boolean isInUtc() {
    return zone().normalized().equals(ZoneOffset.UTC);
  }

  /** A {@code jdbc} source or sink, for the caller to add to. */
  Map<String, Object> jdbc() {
    return new LinkedHashMap<>(keys);
  }

  JdbcDatabase database() {
    Dialects dialects = new Dialects(session.engine().setting(hadoop).extensions());
    dialects.check(
        Options.of(keys),
        (key, message) -> {
          throw new InvalidJobException("--connect", message);
        });
    return dialects.database(Options.of(keys));
  }

  /** What must appear in no message. */
  Secrets secrets() {
    return Stream.of("url", "password", "properties")
        .filter(keys::containsKey)
        .reduce(
            Secrets.NONE,
            (all, key) -> all.with(Objects.requireNonNull(keys.get(key))),
            (one, other) -> one);
  }

  /** A table's name as SQL writes it. Sqoop quotes a name, except where the database folds up. */
  String table(String name) {
    Dialect dialect = database().dialect();
    boolean asTyped =
        !dialect.syntax().fold("a").equals("a")
            || name.contains(".")
            || dialect.syntax().quoteCharacters().indexOf(name.isEmpty() ? ' ' : name.charAt(0))
                >= 0;
    return asTyped
        ? arguments.schema().map(schema -> schema + ".").orElse("") + name
        : new TableNames(dialect).write(new TableName(arguments.schema().orElse(null), name));
  }

  /** A job in which no text is taken for a variable. */
  Map<String, Object> job(
      Map<String, Object> source, Map<String, Object> sink, Map<String, Object> more) {
    Map<String, Object> job = new LinkedHashMap<>();
    arguments
        .find("mapreduce-job-name")
        .or(() -> arguments.find("table"))
        .ifPresent(name -> job.put("name", name));
    job.put("source", source);
    job.put("sink", sink);
    job.putAll(more);
    Map<String, String> own =
        Maps.filterKeys(
            hadoop,
            key -> !key.matches("(sqoop|oraoop|oracle|org\\.apache\\.sqoop)\\..*|ladle\\.commit"));
    if (!own.isEmpty()) {
      job.put("hadoop", own);
    }
    return Literals.escape(job);
  }

  /** The job's {@code tasks}. */
  int mappers() {
    String text = arguments.find("num-mappers").orElse("4").strip();
    if (!text.matches("0*[1-9][0-9]{0,3}")) {
      throw new InvalidJobException("--num-mappers", "expected a number from 1 to 9999");
    }
    return Integer.parseInt(text);
  }

  /** A job as {@code --print-job} shows it, with a variable in each place that held a secret. */
  Object printable(Object part, String key) {
    if (part instanceof Map<?, ?> entries) {
      Map<String, Object> shown = new LinkedHashMap<>();
      entries.forEach(
          (name, value) -> shown.put(name.toString(), printable(value, name.toString())));
      return shown;
    }
    if (key.equals("password") && arguments.has("password-alias")) {
      return "${credential:" + arguments.require("password-alias") + "}";
    }
    if (Secrets.isSecretProperty(key)) {
      return key.equals("password")
          ? PRINTED_PASSWORD
          : "${env:" + key.replaceAll("\\W", "_").toUpperCase(Locale.ROOT) + "}";
    }
    return key.equals("url") && holdsPassword(part.toString()) ? "${env:SQOOP_URL}" : part;
  }

  static boolean holdsPassword(String url) {
    return !Secrets.NONE.redact(url).equals(url);
  }
}
