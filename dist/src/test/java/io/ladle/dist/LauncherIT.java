package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Command;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Shared;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/ladle}. */
@ExtendWith(Shared.class)
final class LauncherIT {
  private final Distribution distribution;
  @TempDir private Path folder;

  LauncherIT(Distribution distribution) {
    this.distribution = distribution;
  }

  @Test
  void theDemoLeavesGitStatusCleanAndTheInstallUntouchedAndNeedsNoCache() throws Exception {
    Files.copy(Path.of("../.gitignore"), folder.resolve(".gitignore"));
    new Command(folder, "git", "init", "--quiet").run().succeeded();
    String listing = listInstall();

    distribution.ladle(folder, "demo").with("XDG_CACHE_HOME", "/dev/null").run().succeeded();

    assertThat(new Command(folder, "git", "status", "--porcelain").run().out())
        .isEqualTo("?? .gitignore\n");
    assertThat(listInstall()).isEqualTo(listing);
  }

  @Test
  void aSymbolicLinkFindsEveryPluginAndAJvmWarningStaysOffStandardOutput() throws Exception {
    Path link =
        Files.createSymbolicLink(folder.resolve("link"), distribution.home().resolve("bin/ladle"));

    Outcome outcome =
        new Command(folder, link.toString(), "plugins", "--json")
            .with("LADLE_OPTS", "-XX:+UseParallelGC -Xmx64m -Xmn128m")
            .run();

    assertThat(outcome.succeeded().json().toString())
        .contains("dialect-h2", "dialect-postgres", "dialect-mysql", "dialect-oracle");
    assertThat(outcome.err()).contains("[warning]");
  }

  @Test
  void anInstallWhosePathHasASpaceRunsJobs() throws Exception {
    new Command(folder, "cp", "-R", distribution.home().toString(), "a copy").run().succeeded();
    Command demo = new Command(folder, folder + "/a copy/bin/ladle", "demo");

    demo.with("XDG_CACHE_HOME", folder.resolve("a cache")).run().succeeded();

    assertThat(demo.run().succeeded().out()).contains("orders");
  }

  @Test
  void classesAreSharedAfterTheFirstJobThatRanButNotAfterOneThatWasRefused() throws Exception {
    new Command(folder, "cp", "-R", distribution.home().toString(), "copy").run().succeeded();
    Files.writeString(folder.resolve("refused.json"), "{}");
    fromTheCopy("run", "refused.json").run().exited(2);
    assertThat(originOfMain("")).startsWith("file:");

    fromTheCopy("demo").run().succeeded();

    assertThat(originOfMain("")).startsWith("shared objects file");
  }

  @Test
  @Tag("heavy")
  void classesAreSharedWithAndWithoutFurtherJars() throws Exception {
    new Command(folder, "cp", "-R", distribution.home().toString(), "copy").run().succeeded();
    Path further = Files.createDirectory(folder.resolve("further"));
    Files.copy(Path.of(System.getProperty("ladle.olderDriver")), further.resolve("a.jar"));
    String jars = further + "/*";

    fromTheCopy("demo").with("LADLE_CLASSPATH", jars).run().succeeded();
    assertThat(originOfMain(jars)).startsWith("shared objects file");
    fromTheCopy("demo").run().succeeded();
    assertThat(originOfMain("")).startsWith("shared objects file");

    Files.move(further.resolve("a.jar"), further.resolve("b.jar"));
    fromTheCopy("demo").with("LADLE_CLASSPATH", jars).run().succeeded();
    assertThat(originOfMain(jars)).startsWith("shared objects file");
  }

  @Test
  void aPathOutsideAsciiWorksInTheCLocale() throws Exception {
    Files.writeString(folder.resolve("in.csv"), "id\n7\n");
    String job = Jobs.job(Jobs.file("in.csv", "csv"), Jobs.file("Zürich", "csv"));

    distribution.job(folder, job).with("LC_ALL", "C").run().succeeded();

    // Through the shell, since this JVM may itself be in the C locale.
    String read = "cat Z$'\\xc3\\xbc'rich/part-* && rm -r Z*";
    assertThat(new Command(folder, "bash", "-c", read).run().out().lines())
        .containsExactly("id", "7");
  }

  @Test
  void aMissingJavaOrClusterConfigurationIsNamed() throws Exception {
    assertThat(
            distribution.ladle(folder, "plugins").with("JAVA_HOME", folder).run().exited(1).err())
        .contains(folder.toString(), "Set JAVA_HOME");
    assertThat(
            distribution
                .ladle(folder, "plugins")
                .with("HADOOP_CONF_DIR", "typo")
                .run()
                .exited(2)
                .err())
        .contains("HADOOP_CONF_DIR is typo");
  }

  private Command fromTheCopy(String... arguments) {
    return new Command(folder, arguments)
        .under(folder + "/copy/bin/ladle")
        .with("XDG_CACHE_HOME", folder.resolve("cache"));
  }

  private String originOfMain(String furtherJars) throws Exception {
    String log =
        fromTheCopy("--help")
            .with("LADLE_CLASSPATH", furtherJars)
            .with("LADLE_OPTS", "-Xlog:class+load:stderr")
            .run()
            .err();
    return log.split("cli\\.Main source: ")[1].lines().findFirst().orElseThrow();
  }

  private String listInstall() throws Exception {
    return new Command(distribution.home(), "ls", "-lAR").run().succeeded().out();
  }

  @Test
  void everyLibraryIsInTheListOfLicences(Distribution ladle) throws Exception {
    List<String> listed =
        Pattern.compile("`([a-z][^`]+)`")
            .matcher(Files.readString(ladle.home().resolve("docs/reference/licences.md")))
            .results()
            .map(name -> name.group(1))
            .toList();
    try (Stream<Path> jars = Files.list(ladle.home().resolve("lib"))) {
      assertThat(jars.map(jar -> jar.getFileName().toString()))
          .isNotEmpty()
          .allMatch(
              jar ->
                  jar.matches("(framework|connector|sqoop)-.*")
                      || listed.stream().anyMatch(jar::startsWith));
    }
  }

  @Test
  void bashCompletesACommand(Distribution ladle, @TempDir Path work) throws Exception {
    Files.writeString(
        work.resolve("completion"), ladle.ladle(work, "completion").run().succeeded().out());
    String script =
        ". ./completion; COMP_WORDS=(ladle ver); COMP_CWORD=1; COMP_LINE='ladle ver'; _complete_ladle; echo ${COMPREPLY[@]}";
    assertThat(new Command(work, "bash", "-c", script).run().out())
        .isEqualToIgnoringWhitespace("verify");
  }

  @Test
  void aLocaleThatCannotSpellAPartitionIsNamed() throws Exception {
    Files.writeString(folder.resolve("in.csv"), "id,country\n1,Côte\n");

    Outcome outcome =
        distribution
            .ladle(folder, "copy", "in.csv", "out", "--sink", "partitionBy=country")
            .with("LC_ALL", "xx_XX.UTF-8")
            .run();

    assertThat(outcome.exited(1).err()).contains("LC_ALL=C.UTF-8");
    assertThat(folder.resolve("out")).doesNotExist();
  }
}
