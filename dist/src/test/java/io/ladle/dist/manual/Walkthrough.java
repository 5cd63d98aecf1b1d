package io.ladle.dist.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.manual.ManualPage.CodeBlock;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows pages of the unpacked archive as a reader would, in one shell that starts in Ladle's
 * folder. {@link Step} says what it does with each block.
 */
final class Walkthrough {
  /** Each block has a process of its own, to which this carries the variables and the folder. */
  private static final String SHELL =
      """
      exec 2>&1
      . "$HOME/.session"
      trap '{ export -p; printf "cd %q\\n" "$PWD"; } > "$HOME/.session"; pwd > "$HOME/.folder"' EXIT
      """;

  private static final Pattern FILE = Pattern.compile("[Ss]ave this as `([^`]+)`:$");
  private static final Pattern DATABASE = Pattern.compile("[Rr]un this in `(\\w+)`:$");

  /** What a block is for, by its language and by the words that lead to it. */
  enum Step {
    /** After "Save this as `NAME`:". */
    SAVE,
    /** After "Run this in `DATABASE`:". */
    SQL,
    /** An {@code sh} block. All its commands must succeed, unless it prints {@code $?}. */
    RUN,
    /** A {@code text} block right after a command: what that prints. */
    OUTPUT,
    /** After a paragraph that says "The tests do not run this block". */
    NOT_RUN;

    static Step of(CodeBlock block) {
      if (block.lead().contains("The tests do not run this block")) {
        return NOT_RUN;
      }
      if (FILE.matcher(block.lead()).find()) {
        return SAVE;
      }
      if (DATABASE.matcher(block.lead()).find()) {
        return SQL;
      }
      if (block.language().equals("text") && block.lead().isEmpty()) {
        return OUTPUT;
      }
      assertThat(block.language())
          .as("a block that no test would run, in %s", block)
          .isEqualTo("sh");
      return RUN;
    }
  }

  private final Path ladleHome;
  private final Path home;
  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, String> placeholders = new HashMap<>();
  private final Map<String, TestDatabase> databases = new HashMap<>();

  /** A reader with this home folder. */
  Walkthrough(Distribution ladle, Path home) throws IOException {
    this.ladleHome = ladle.home();
    this.home = home;
    Files.createFile(home.resolve(".session"));
    // The classes that earlier tests left there shorten each start.
    Path cache = Files.createDirectories(ladleHome.resolveSibling("cache"));
    Files.createSymbolicLink(home.resolve(".cache"), cache);
    String java = System.getProperty("java.home");
    environment.put("HOME", home.toString());
    environment.put("XDG_CACHE_HOME", cache.toString());
    environment.put("XDG_CONFIG_HOME", home.resolve(".config").toString());
    environment.put("PATH", java + "/bin:" + System.getenv("PATH"));
    environment.put("COLUMNS", "120");
    environment.put("LADLE_OPTS", "-XX:TieredStopAtLevel=1");
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    fillIn("/opt/ladle", ladleHome.toString());
    fillIn("/usr/lib/jvm/default-java", java);
  }

  /** Puts a value in place of one that a page asks its reader to replace. */
  void fillIn(String placeholder, String value) {
    placeholders.put(placeholder, value);
  }

  void export(Map<String, String> variables) {
    environment.putAll(variables);
  }

  /** Stands a test's database in for the one that the pages call by this name and URL. */
  void connect(String name, String url, TestDatabase database) {
    databases.put(name, database);
    fillIn(url, database.url());
    fillIn(" " + name + ".", " " + database.name() + ".");
    fillIn(name + "_user", database.user());
    fillIn(name + "-password", database.password());
  }

  /** The shell's working folder. */
  Path folder() throws IOException {
    return Path.of(Files.readString(home.resolve(".folder")).strip());
  }

  /**
   * Follows a page to its end, and fails if a command fails or prints what the page does not show.
   */
  void follow(String page) throws Exception {
    List<CodeBlock> blocks = new ManualPage(ladleHome, page).blocks();
    List<String> differences = new ArrayList<>();
    String printed = "";
    for (CodeBlock block : blocks) {
      String text = filledIn(block.text());
      Step step = Step.of(block);
      if (step == Step.SAVE) {
        Files.writeString(folder().resolve(named(FILE, block)), text);
      } else if (step == Step.SQL) {
        databases.get(named(DATABASE, block)).execute(text.strip().split(";\\s*"));
      } else if (step == Step.RUN) {
        printed = run(text);
      } else if (step == Step.OUTPUT && !new ShownOutput(text).matches(printed)) {
        differences.add("%s shows:%n%sbut the command printed:%n%s".formatted(page, text, printed));
      }
    }
    assertThat(differences).withFailMessage(() -> String.join("\n", differences)).isEmpty();
  }

  private String run(String commands) throws Exception {
    String strictness = commands.contains("$?") ? "" : "set -e -o pipefail\n";
    Command shell = new Command(ladleHome, "bash", "-c", SHELL + strictness + commands);
    environment.forEach(shell::with);
    Outcome outcome = shell.run();
    assertThat(outcome.exit()).as("the exit code of%n%s%s", commands, outcome.out()).isZero();
    return outcome.out();
  }

  private String filledIn(String text) {
    String any = String.join("|", placeholders.keySet().stream().map(Pattern::quote).toList());
    assertThat(text.replaceAll(any, ""))
        .as("a page may reach only the test's own servers")
        .doesNotContainPattern("(?<!file)://");
    return Pattern.compile(any)
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(placeholders.get(found.group())));
  }

  private static String named(Pattern words, CodeBlock block) {
    return words.matcher(block.lead()).results().findFirst().orElseThrow().group(1);
  }
}
