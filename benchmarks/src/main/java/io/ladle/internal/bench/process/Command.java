package io.ladle.internal.bench.process;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A program and its arguments.
 *
 * @param environment the variables to set
 * @param output the file for standard output, if that is where the rows go
 */
public record Command(List<String> words, Map<String, String> environment, Optional<Path> output) {

  /** The user's other variables, such as HADOOP_CONF_DIR or PGOPTIONS, would change the runs. */
  private static final Set<String> INHERITED = Set.of("PATH", "HOME", "JAVA_HOME");

  public static Command of(Object... words) {
    return new Command(List.of(), Map.of("TZ", "UTC", "LC_ALL", "C.UTF-8"), Optional.empty())
        .and(words);
  }

  /** This command with more arguments. */
  public Command and(Object... more) {
    return andAll(Arrays.asList(more));
  }

  public Command andAll(List<?> more) {
    List<String> all = new ArrayList<>(words);
    more.forEach(word -> all.add(word.toString()));
    return new Command(List.copyOf(all), environment, output);
  }

  /** This command as the arguments of another program, which runs it. */
  public Command under(Object... wrapper) {
    return new Command(of(wrapper).andAll(words).words, environment, output);
  }

  public Command with(String variable, Object value) {
    Map<String, String> all = new HashMap<>(environment);
    all.put(variable, value.toString());
    return new Command(words, Map.copyOf(all), output);
  }

  public Command into(Path file) {
    return new Command(words, environment, Optional.of(file));
  }

  /** A shell pipeline in this command's environment, which fails if either end does. */
  public Command pipedTo(Command next) {
    Command shell = of("bash", "-o", "pipefail", "-c", line() + " | " + next.line());
    return new Command(shell.words, environment, next.output);
  }

  /** The words, quoted for a shell. */
  public String line() {
    return String.join(" ", words.stream().map(Command::quote).toList());
  }

  /** A builder that has nothing on standard input. */
  public ProcessBuilder builder() {
    ProcessBuilder builder = new ProcessBuilder(words).redirectInput(new File("/dev/null"));
    builder.environment().keySet().retainAll(INHERITED);
    builder.environment().putAll(environment);
    output.ifPresent(file -> builder.redirectOutput(file.toFile()));
    return builder;
  }

  /**
   * Runs to the end, untimed.
   *
   * @return standard output
   * @throws IOException if the exit status is not 0; the program's own message has been printed
   */
  public String run() throws IOException {
    return finish(builder());
  }

  /** As {@link #run}, with all the user's variables: an installer needs their proxy settings. */
  public String runAsUser() throws IOException {
    ProcessBuilder builder = builder();
    System.getenv().forEach(builder.environment()::putIfAbsent);
    return finish(builder);
  }

  private String finish(ProcessBuilder builder) throws IOException {
    Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    int status = process.onExit().join().exitValue();
    if (status != 0) {
      throw new IOException("Exit status %d from %s%n%s".formatted(status, line(), printed));
    }
    return printed.strip();
  }

  private static String quote(String word) {
    return word.matches("[\\w./:=,+@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
