package com.example.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.option.Options;
import io.ladle.testkit.SinkContract;
import io.ladle.testkit.SourceContract;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** The contracts of every source and sink, against the toy server. */
final class LogConnectorTest {
  private static final String TOKEN = "token-" + UUID.randomUUID();

  private static Process server;
  private static String url;

  @BeforeAll
  static void startTheServer() throws IOException {
    ProcessBuilder java =
        new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "LogServer.java", "0");
    java.environment().put("TOKEN", TOKEN);
    server = java.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    url = server.inputReader(UTF_8).readLine();
  }

  @AfterAll
  static void stopTheServer() {
    server.destroy();
  }

  private static Map<String, ?> newLog() {
    return Map.of("url", url, "token", TOKEN, "log", UUID.randomUUID().toString());
  }

  @Nested
  final class AsSource extends SourceContract {
    @Override
    protected String type() {
      return "log";
    }

    @Override
    protected Map<String, ?> sourceOf(List<Long> numbers) throws IOException {
      Map<String, ?> keys = newLog();
      LogClient client = new LogClient(Options.of(keys));
      HttpURLConnection upload = client.stage(client.log(), "all");
      for (long n : numbers) {
        upload.getOutputStream().write(("n=" + n + "\n").getBytes(UTF_8));
      }
      LogClient.answer(upload);
      client.commit(client.log(), "", List.of("all"));
      return keys;
    }
  }

  @Nested
  final class AsSink extends SinkContract {
    @Override
    protected String type() {
      return "log";
    }

    @Override
    protected Map<String, ?> newTarget() {
      return newLog();
    }

    @Override
    protected List<Long> numbersIn(Map<String, ?> target) throws IOException {
      LogClient client = new LogClient(Options.of(target));
      List<Long> numbers = new ArrayList<>();
      try (BoundedLines lines = client.lines(0, client.size())) {
        for (String line = lines.next(); line != null; line = lines.next()) {
          numbers.add(Long.valueOf(line.substring("n=".length())));
        }
      }
      return numbers;
    }
  }
}
