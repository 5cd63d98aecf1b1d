package io.ladle.dist.sqoop;

import io.ladle.api.LadleException;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Outcome;
import io.ladle.internal.cli.view.Terminal;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.sqoop.Session;
import io.ladle.internal.sqoop.Sqoop;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs Sqoop's command lines in this JVM, with the variables that {@code cases.txt} describes. */
final class Shell {
  static final Path HERE = Path.of("src/test/resources/sqoop").toAbsolutePath();
  private static final Pattern WORD = Pattern.compile("'[^']*'|\\S+");

  private final Engine engine;
  private final TestDatabase database;
  private final Path folder;

  Shell(TestDatabase database, Path folder) {
    this(new InProcess().engine(), database, folder);
  }

  Shell(Engine engine, TestDatabase database, Path folder) {
    this.engine = engine;
    this.database = database;
    this.folder = folder;
  }

  /** A database with the tables that Sqoop was run on. */
  static TestDatabase database(String server) throws IOException {
    TestDatabase database = InProcess.database(server);
    database.execute(Files.readString(HERE.resolve(server + ".sql")).split(";\n"));
    return database;
  }

  Outcome sqoop(String line) {
    List<String> words =
        WORD.matcher(line).results().map(MatchResult::group).flatMap(this::expand).toList();
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal = new Terminal(new PrintWriter(out), new PrintWriter(err), false);
    try {
      new Sqoop(
              new Session(
                  engine, terminal, new Cancellation(), secrets -> {}, folder.resolve(".home")))
          .run(Sqoop.expand(words));
      return new Outcome(0, out.toString(), err.toString());
    } catch (IOException | LadleException failed) {
      return new Outcome(1, out.toString(), err.toString() + failed.getMessage());
    }
  }

  private Stream<String> expand(String word) {
    if (word.equals("$DB")) {
      return Stream.of(
          "--connect",
          database.url(),
          "--username",
          database.user(),
          "--password",
          database.password());
    }
    return Stream.of(
        word.startsWith("'")
            ? word.substring(1, word.length() - 1)
            : word.replace("$DIR", folder.toString()).replace("$HERE", HERE.toString()));
  }
}
