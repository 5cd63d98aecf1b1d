package io.ladle.dist.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A {@link Neighbour} that answers each line of JSON with another, which has {@code rows} or an
 * {@code error}. One that hangs is killed, so that its test fails.
 */
final class SqlProcess implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String name;
  private final Path log;
  private final Process process;
  private final Writer requests;
  private final BufferedReader answers;

  /** Starts it in a folder, which also gets its log. */
  SqlProcess(String name, ProcessBuilder builder, Path folder) throws IOException {
    this.name = name;
    log = folder.resolve(name + ".log");
    process = builder.directory(folder.toFile()).redirectError(log.toFile()).start();
    requests = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** The rows of a request that must succeed, in which NULL is null. */
  List<List<String>> rows(Object request) {
    JsonNode answer = ask(request);
    if (answer.has("error")) {
      throw new AssertionError(name + " refused " + request + "\n" + answer.get("error").asText());
    }
    List<List<String>> rows = new ArrayList<>();
    for (JsonNode row : answer.get("rows")) {
      List<String> values = new ArrayList<>();
      row.forEach(value -> values.add(value.textValue()));
      rows.add(values);
    }
    return rows;
  }

  /** The error of a request that must fail. */
  String error(Object request) {
    JsonNode answer = ask(request);
    assertThat(answer.has("error"))
        .as("%s refuses %s, but gave %s", name, request, answer)
        .isTrue();
    return answer.get("error").asText();
  }

  private synchronized JsonNode ask(Object request) {
    try {
      requests.write(JSON.writeValueAsString(request) + "\n");
      requests.flush();
      return JSON.readTree(awaitLine(request));
    } catch (IOException e) {
      throw new UncheckedIOException(name + " has ended; see " + log, e);
    }
  }

  /** The next line that it prints. */
  String awaitLine(Object asked) throws IOException {
    CompletableFuture<Void> answered = new CompletableFuture<>();
    answered
        .orTimeout(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .exceptionally(
            hung -> {
              process.destroyForcibly();
              return null;
            });
    try {
      String line = answers.readLine();
      assertThat(line).as("the answer of %s to %s; see %s", name, asked, log).isNotNull();
      return line;
    } finally {
      answered.complete(null);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
